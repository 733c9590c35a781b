__kernel void reduce(__global float *sums, __global const float *in)
{
    __local float part[BLOCK];
    int t = get_local_id(0);
    part[t] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int gap = get_local_size(0) / 2; gap > 0; gap /= 2) {
        if (t < gap)
            part[t] += part[t + gap];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (t == 0)
        sums[get_group_id(0)] = part[0];
}
