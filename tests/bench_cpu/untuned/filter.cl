__kernel void filter(__global float *out, __global const float *in, __global const float *taps, int n, int count)
{
    int i = get_global_id(0);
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
