__kernel void sort(__global float *out, __global const float *in)
{
    __local float keys[256];
    int t = get_local_id(0), i = get_global_id(0);
    keys[t] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int run = 2; run <= 256; run *= 2) {
        for (int gap = run / 2; gap > 0; gap /= 2) {
            int other = t ^ gap;
            if (other > t) {
                float a = keys[t], b = keys[other];
                if ((a > b) == ((t & run) == 0)) {
                    keys[t] = b;
                    keys[other] = a;
                }
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
    out[i] = keys[t];
}
