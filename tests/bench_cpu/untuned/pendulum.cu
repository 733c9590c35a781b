// Many pendulums, 100 steps each, in double.
//@ const n = 40000
//@ buffer double start[n] = rand(1)
//@ buffer float end[n]
//@ launch swing<<<ceil_div(n, 128), 128>>>(end, start, n, 100)

__global__ void swing(float *end, const double *start, int n, int steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    double angle = start[i], speed = 0;
    for (int step = 0; step < steps; ++step) {
        speed -= 0.01 * sin(angle);
        angle += 0.01 * speed;
    }
    end[i] = angle;
}
