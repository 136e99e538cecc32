// Windows with the keyword FACADE, and roads without.

uniform Plan {
    // From one street to the next, and across a street with its pavements.
    float block;
    float street;
    // What windows mirror.
    vec3 horizon;
};

const vec3 LAMPLIGHT = vec3(1.0, 0.58, 0.22);

float chance(ivec2 cell, uint seed) {
    uint bits = uint(cell.x) * 73856093u ^ uint(cell.y) * 19349663u ^ seed * 83492791u;
    bits = (bits ^ bits >> 15) * 2246822519u;
    return float((bits ^ bits >> 13) * 3266489917u >> 8) / 16777216.0;
}

// How much of a pixel, `blur` wide, is within stripes that are `width` wide around whole numbers.
// Stripes that are too fine to see become their average, and so do not shimmer.
float stripes(float at, float width, float blur) {
    vec2 ends = at + 0.5 * width + vec2(-0.5, 0.5) * max(blur, 1e-3);
    vec2 covered = floor(ends) * width + min(fract(ends), width);
    return (covered.y - covered.x) / (ends.y - ends.x);
}

void facade(inout Surface s, Fragment f, Instance instance) {
    vec2 size = vec2(length(instance.toWorld[abs(f.normal.x) > 0.5 ? 2 : 0]), length(instance.toWorld[1]));
    float style = chance(ivec2(0), instance.index), height = f.uv.y * size.y;
    vec2 bays = round(size / vec2(1.4 + 1.0 * fract(7.0 * style), 3.0));
    vec2 at = f.uv * bays + vec2(0.5 * bays.x, 0.0), blur = (abs(f.uvDx) + abs(f.uvDy)) * bays;
    bool shop = at.y < 1.0;
    vec2 pane = shop ? vec2(0.88, 0.7) : vec2(0.45 + 0.5 * style * style, 0.5 + 0.2 * style);
    float glass = stripes(at.x - 0.5, pane.x, blur.x) * stripes(at.y - 0.5, pane.y, blur.y);
    if (ceil(at.y) > f.color.a * bays.y + 0.1) glass = 0.0;

    float room = chance(ivec2(floor(at)), instance.index), share = shop ? 0.7 : 0.1 + 0.35 * fract(13.0 * style);
    float lit = mix(room < share ? 0.35 + 0.65 * room / share : 0.0, 0.7 * share, smoothstep(0.5, 1.5, max(blur.x, blur.y)));
    vec3 lamp = fract(31.0 * style) < 0.85 ? mix(LAMPLIGHT, vec3(1.0, 0.72, 0.36), fract(50.0 * room)) : vec3(0.45, 0.65, 0.75);
    float glancing = 1.0 - abs(dot(f.normal, normalize(cameraPosition() - f.position)));
    vec3 reflection = mix(vec3(0.01, 0.02, 0.05), horizon, 0.4 * pow(glancing, 3.0) * min(height / 40.0, 1.0));

    // Little daylight gets down to the street, whose lamps make up for it.
    vec3 wall = s.color.rgb * (1.0 - 0.3 * stripes(at.y, 0.08, blur.y));
    s.color.rgb = wall * (1.0 - glass) * (0.6 + 0.4 * smoothstep(5.0, 45.0, height));
    s.emissive = mix(0.18 * wall * LAMPLIGHT * exp(-height / 7.0), reflection + lit * lamp, glass);
}

void streets(inout Surface s, Fragment f, Instance instance) {
    // From the middle of the nearest street each way. The nearer of the two is the one we are on.
    vec2 fromStreet = f.position.xz - block * round(f.position.xz / block);
    vec2 blur = (abs(f.uvDx) + abs(f.uvDy)) * length(instance.toWorld[0]);
    bool runsAlongZ = abs(fromStreet.x) < abs(fromStreet.y);
    vec2 at = runsAlongZ ? fromStreet : fromStreet.yx;
    blur = runsAlongZ ? blur : blur.yx;
    float kerb = 0.5 * street - 4.0, across = abs(at.x), along = abs(at.y);

    float lanes = stripes(at.x / (0.5 * kerb), 0.035, blur.x / (0.5 * kerb));
    float dashes = across < 1.0 ? 1.0 : stripes(at.y / 8.0, 0.45, blur.y / 8.0);
    float zebra = stripes(at.x / 1.2, 0.5, blur.x / 1.2);
    float paint = along < kerb + 1.0 ? 0.0 : along < kerb + 5.0 ? zebra : lanes * dashes;
    float joints = max(stripes(at.x / 2.0, 0.04, blur.x / 2.0), stripes(at.y / 2.0, 0.04, blur.y / 2.0));
    s.color.rgb = across < kerb ? mix(vec3(0.05, 0.05, 0.06), vec3(0.75), paint) : vec3(0.24 - 0.12 * joints);

    vec2 fromLamp = vec2(across - kerb + 1.0, (fract(4.0 * at.y / block) - 0.5) * block / 4.0);
    s.emissive = s.color.rgb * LAMPLIGHT * (0.08 + 1.5 * exp(-dot(fromLamp, fromLamp) / 40.0));
}

void surface(inout Surface s, Fragment f, Instance instance) {
#ifdef FACADE
    if (f.normal.y < 0.5) facade(s, f, instance);
#else
    streets(s, f, instance);
#endif
}
