__kernel void scan(__global int *out, __global const int *in)
{
    __local int running[BLOCK];
    int t = get_local_id(0), i = get_global_id(0);
    running[t] = in[i];
    for (int gap = 1; gap < BLOCK; gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int before = t >= gap ? running[t - gap] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        running[t] += before;
    }
    out[i] = running[t];
}
