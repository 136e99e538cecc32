// Fades a surface into the background with distance.

uniform Haze {
    vec3 hazeColor;
    // How far light gets before all but 1/e of it is scattered.
    float hazeDistance;
};

void addHaze(inout Surface s, Fragment f) {
    float clear = exp(-distance(f.position, cameraPosition()) / hazeDistance);
    s.color.rgb *= clear;
    s.emissive = mix(hazeColor, s.emissive, clear);
}
