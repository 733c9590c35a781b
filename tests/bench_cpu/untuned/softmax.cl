__kernel void softmax(__global float *out, __global const float *in, int n, int width)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    float most = -1e30f, sum = 0;
    for (int k = 0; k < width; ++k)
        most = fmax(most, in[i * width + k]);
    for (int k = 0; k < width; ++k)
        sum += exp(in[i * width + k] - most);
    for (int k = 0; k < width; ++k)
        out[i * width + k] = exp(in[i * width + k] - most) / sum;
}
