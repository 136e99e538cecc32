// Wind. The first parameter is how far the top of a model sways, as a share of its height.

void vertex(inout Vertex v, Instance instance) {
    vec2 root = instance.toWorld[3].xz;
    // Gusts roll over the land, and each plant flutters at a phase of its own.
    float gust = 0.5 + 0.5 * sin(dot(root, vec2(0.09, 0.04)) + 2.0 * sin(0.05 * root.y) - 1.3 * viewTime());
    float flutter = 2.6 * viewTime() + 2.4 * float(instance.index % 256);
    vec2 push = 0.7 * gust * vec2(0.9, 0.4) + 0.2 * vec2(sin(flutter), cos(0.7 * flutter));
    v.worldOffset.xz = push * v.parameters[0].x * v.position.y * v.position.y * length(instance.toWorld[1]);
}

#ifdef GRASS
void surface(inout Surface s, Fragment f, Instance instance) {
    // Light passes through a blade, so it is lit much as the ground is.
    s.normal = normalize(0.5 * s.normal + vec3(0.0, 1.0, 0.0));
}
#endif
