__kernel void blur(__global uchar *out, __global const uchar *in, int n)
{
    int x = get_global_id(0), y = get_global_id(1), sum = 0;
    for (int dy = -2; dy <= 2; ++dy)
        for (int dx = -2; dx <= 2; ++dx)
            sum += in[min(max(y + dy, 0), n - 1) * n + min(max(x + dx, 0), n - 1)];
    out[y * n + x] = sum / 25;
}
