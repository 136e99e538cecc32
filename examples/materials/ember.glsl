// A custom material: a dark ball that bobs, with glowing bands that run over it.

void vertex(inout Vertex v, Instance instance) {
    v.passed = vec4(v.position, 0.0);
    v.worldOffset.y = 0.25 + 0.25 * sin(2.0 * viewTime() + float(instance.index));
}

void surface(inout Surface s, Fragment f, Instance instance) {
    vec3 at = f.passed.xyz;
    float bands = sin(24.0 * at.y + 2.5 * sin(9.0 * at.x) + 2.5 * sin(7.0 * at.z) - 3.0 * viewTime());
    float rim = 1.0 - abs(dot(s.normal, normalize(cameraPosition() - f.position)));
    s.emissive = s.color.rgb * (1.6 * smoothstep(0.3, 0.9, bands) + rim * rim * rim);
    s.color.rgb *= 0.06;
}
