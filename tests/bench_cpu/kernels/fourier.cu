// The maths library in a loop: a direct Fourier transform.
//@ const n = 4096
//@ buffer float signal[n] = randn(1)
//@ buffer float power[n]
//@ launch spectrum<<<ceil_div(n, 128), 128>>>(power, signal, n)

__global__ void spectrum(float *power, const float *signal, int n)
{
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k >= n)
        return;
    float re = 0, im = 0;
    for (int t = 0; t < n; ++t) {
        float angle = 6.2831853f / n * k * t;
        re += signal[t] * cosf(angle);
        im -= signal[t] * sinf(angle);
    }
    power[k] = re * re + im * im;
}
