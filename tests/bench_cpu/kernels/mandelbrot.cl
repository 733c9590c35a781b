__kernel void escape(__global int *steps, int n, int limit)
{
    int col = get_global_id(0), row = get_global_id(1), step = 0;
    float cx = 3.0f * col / n - 2.0f, cy = 3.0f * row / n - 1.5f, x = 0, y = 0;
    while (x * x + y * y <= 4.0f && step < limit) {
        float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
        ++step;
    }
    steps[row * n + col] = step;
}
