// printf's conversions, flags, widths and results. printing.txt is what a GPU prints.
//@ buffer int out[16] = zeros
//@ launch print<<<1, 1>>>(out, 3.14159f, -42)
//@ expect out = file("printing.npy")
//@ tolerance out rtol=0 atol=0

__device__ const char greeting[] = "from global memory";

__global__ void print(int *out, float real, int whole)
{
    const char local[] = {'o', 'w', char('n' + whole + 42), 0};
    out[0] = printf("no arguments, 100%%\n");
    out[1] = printf("%d %i %u %x %X %o %c\n", whole, whole, whole, whole, 0xabc, 8, 'w');
    out[2] = printf("[%5d] [%-5d] [%05d] [%+d] [% d] [%.4d] [%#x] [%#o]\n", whole, whole, whole, 7, 7, 7, 255, 8);
    out[3] =
        printf("%lld %d %llu %llx %hd %hu\n", -1ll << 40, 1, ~0ull, 1ull << 63, short(whole), (unsigned short)whole);
    out[4] = printf("%f %.2f %10.3f %-10.1f| %e %E %g %G %lf\n", real, real, real, real, real, 1e-9, 1e10, 1e-10, 0.1);
    out[5] = printf("%.0f %#.0f %.20f %a %+08.2f\n", 2.5, 2.5, 0.1f, 0.75, real);
    out[6] = printf("%f %f %f %g\n", real / out[15], -real / out[15], sqrtf(-real), -0.0);
    out[7] = printf("[%s] [%8s] [%-8s] [%.4s] [%s]\n", "text", local, local, greeting, (const char *)nullptr);
    out[8] = printf("[%*d] [%-*d]\n", 6, whole, 6, whole);
    out[9] = printf("%p %p\n", (void *)0x1234, (void *)nullptr);
    out[10] = printf("%c%c%d %f\n", char('a'), true + 'a', (signed char)whole, float(whole));
    out[11] = printf("%s", "no line break, ");
    out[12] = printf("\ttab and \xC3\xA9\n");
}
