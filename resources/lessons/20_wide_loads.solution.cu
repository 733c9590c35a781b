// Four at a time: a solution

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
    if (first + 4 <= n) {
        float4 v = ((const float4 *)in)[group];
        ((float4 *)out)[group] =
            make_float4(v.x / 2, v.y / 2, v.z / 2, v.w / 2);
    } else {
        for (int at = first; at < n; ++at)
            out[at] = in[at] / 2;
    }
}

// The lesson is judged on these sizes and seeds too.
//@ case n = 1003, seed = 2
//@ case n = 2, seed = 3
//@ case n = 4097, seed = 4
