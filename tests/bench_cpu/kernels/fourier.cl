__kernel void spectrum(__global float *power, __global const float *signal, int n)
{
    int k = get_global_id(0);
    if (k >= n)
        return;
    float re = 0, im = 0;
    for (int t = 0; t < n; ++t) {
        float angle = 6.2831853f / n * k * t;
        re += signal[t] * cos(angle);
        im -= signal[t] * sin(angle);
    }
    power[k] = re * re + im * im;
}
