// The maths library: Black-Scholes prices.
//@ const n = 1 << 22
//@ const block = 256
//@ buffer float spot[n] = rand(1)
//@ buffer float years[n] = rand(2)
//@ buffer float price[n]
//@ launch call<<<ceil_div(n, block), block>>>(price, spot, years, n)

__global__ void call(float *price, const float *spot, const float *years, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float s = 50 + 100 * spot[i], t = 0.25f + years[i], spread = 0.3f * sqrtf(t);
    float d = (logf(s / 100) + 0.065f * t) / spread;
    price[i] = s * 0.5f * (1 + erff(d * 0.70710678f)) - 100 * expf(-0.02f * t) * 0.5f * (1 + erff((d - spread) * 0.70710678f));
}
