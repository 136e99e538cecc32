// The ground, and with the keyword BLADE the grass on it.

#ifdef BLADE
uniform sampler2D Wind;
uniform Field { float reach; };

void vertex(inout Vertex v, Instance instance) {
    vec3 wind = textureLod(Wind, 0.5 + 0.5 * instance.toWorld[3].xz / reach, 0.0).xyz;
    // A flower is a thin stalk with a wide head.
    if (customBits(instance, 0) != 0) {
        bool head = v.position.y == 0.75;
        v.position.xy = v.position.xy * vec2(head ? 3.5 : 0.15, 0.3) + vec2(0.0, v.position.y > 0.0 ? 0.7 : 0.0);
    }
    float up = v.position.y, bend = 0.7 * up * up * length(instance.toWorld[1]);
    // Each droops its own way too, and dips as it bends so as to keep its length.
    v.position.z += 0.7 * up * up;
    v.worldOffset = bend * vec3(wind.x, -0.45 * wind.z * wind.z, wind.y);
    v.passed.xy = vec2(up, wind.z);
}
#endif

void surface(inout Surface s, Fragment f, Instance instance) {
#ifdef BLADE
    float up = f.passed.x, gust = f.passed.y;
    uint flower = customBits(instance, 0);
    if (flower != 0 && up > 0.86) s.color.rgb = srgbToLinear(unpackUnorm4x8(flower).rgb);
    // Light passes through a blade, so it is lit much as the ground is. Gusts show its pale side.
    s.normal = normalize(0.5 * s.normal + vec3(0.0, 1.0, 0.0));
    s.color.rgb += vec3(0.22, 0.22, 0.1) * gust * up * up;
#else
    // Far off, the ground takes the colour of the grass, whose blades no longer cover it.
    s.color.rgb = mix(s.color.rgb, vec3(0.16, 0.26, 0.035), smoothstep(15.0, 60.0, length(f.position.xz)));
#endif
}
