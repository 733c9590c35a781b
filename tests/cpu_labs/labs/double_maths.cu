// The maths library in double precision, with huge arguments and directed rounding.
//@ buffer double out[32][56] = zeros
//@ buffer double x[64] = randn(5)
//@ launch compute<<<1, 32>>>(out, x)
//@ expect out = file("double_maths.npy")
//@ tolerance out rtol=1e-14 atol=1e-300

__global__ void compute(double *out, const double *x)
{
    const int t = threadIdx.x;
    const double a = x[t] * 3, b = x[t + 32], size = fabs(a), unit = b / (1 + fabs(b));
    int exponent, quotient;
    double whole, sine, cosine;
    sincospi(a, &sine, &cosine);
    const double fraction = frexp(a * 1e-310, &exponent) + modf(a, &whole) + remquo(a, b, &quotient);
    const double results[56] = {sin(a),
                                cos(a * 1e22),
                                tan(a * 1e300),
                                asin(unit),
                                acos(unit),
                                atan(a),
                                atan2(a, b),
                                sinh(a),
                                cosh(a),
                                tanh(a),
                                asinh(a),
                                acosh(1 + size),
                                atanh(unit),
                                exp(a * 50),
                                exp2(a),
                                exp10(a),
                                expm1(unit),
                                log(size),
                                log2(size * 1e-310),
                                log10(size),
                                log1p(size),
                                logb(a),
                                pow(size, b),
                                pow(a, 3.0),
                                sqrt(size),
                                rsqrt(size),
                                cbrt(a),
                                rcbrt(a),
                                hypot(a, b),
                                norm3d(a, b, unit),
                                erf(b),
                                erfc(a),
                                erfinv(unit),
                                erfcx(a),
                                normcdf(a),
                                normcdfinv(fabs(unit)),
                                lgamma(3 + size),
                                tgamma(a),
                                j0(unit),
                                y1(9 + unit / 2),
                                cyl_bessel_i0(a),
                                fmod(a * 1e20, b),
                                remainder(a, b),
                                fraction + exponent + whole + quotient % 8,
                                sine,
                                cosine,
                                nextafter(a, b) - a,
                                ldexp(a, t * 30),
                                round(a) + llrint(a * 1e9) + ilogb(b),
                                fdim(a, b),
                                __dadd_ru(a, b) - __dadd_rd(a, b),
                                fma(-a, b, __dmul_rz(a, b)),
                                __ddiv_ru(a, b) - a / b,
                                __dsqrt_rd(size) - sqrt(size),
                                __fma_ru(a, b, unit) - fma(a, b, unit),
                                __double2float_rd(a) - a};
    for (int at = 0; at < 56; ++at)
        out[t * 56 + at] = results[at];
}
