// Shows the texture that the kernel paints.
uniform sampler2D Canvas;

void surface(inout Surface s, Fragment f, Instance instance) {
    s.color = textureLod(Canvas, f.uv, 0.0);
}
