__kernel void call(__global float *price, __global const float *spot, __global const float *years, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    float s = 50 + 100 * spot[i], t = 0.25f + years[i], spread = 0.3f * sqrt(t);
    float d = (log(s / 100) + 0.065f * t) / spread;
    price[i] = s * 0.5f * (1 + erf(d * 0.70710678f)) - 100 * exp(-0.02f * t) * 0.5f * (1 + erf((d - spread) * 0.70710678f));
}
