// A 33-tap filter that treats what lies beyond the signal as zero.
//@ const n = 3000001
//@ buffer float in[n] = randn(1)
//@ buffer float taps[33] = rand(2)
//@ buffer float out[n]
//@ launch filter<<<ceil_div(n, 192), 192>>>(out, in, taps, n, 33)

__global__ void filter(float *out, const float *in, const float *taps, int n, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float sum = 0;
    for (int k = 0; k < count; ++k) {
        int at = i + k - count / 2;
        if (at >= 0 && at < n)
            sum += taps[k] * in[at];
    }
    out[i] = sum;
}
