__kernel void swing(__global float *end, __global const double *start, int n, int steps)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    double angle = start[i], speed = 0;
    for (int step = 0; step < steps; ++step) {
        speed -= 0.01 * sin(angle);
        angle += 0.01 * speed;
    }
    end[i] = angle;
}
