// Four at a time
// It is right. Make it move four values with one instruction.

//@ const n = 1000
//@ const seed = 1
//@ buffer float in[n] = randn(seed)
//@ buffer float out[n]
//@ launch halve<<<ceil_div(n, 4 * 64), 64>>>(out, in, n)
//@ expect out[i] = in[i] / 2
//@ budget global_reads_per_thread <= 3
//@ budget global_writes_per_thread <= 3

__global__ void halve(float *out, const float *in, int n)
{
    int group = blockIdx.x * blockDim.x + threadIdx.x;
    int first = 4 * group;
    for (int at = first; at < min(first + 4, n); ++at)
        out[at] = in[at] / 2;
}

// The lesson is judged on these sizes and seeds too.
//@ case n = 1003, seed = 2
//@ case n = 2, seed = 3
//@ case n = 4097, seed = 4
