// OpenMP for Warpglass's private compiler, which has no OpenMP library: each region runs on one thread.
#pragma once

#include <time.h>

static inline int omp_get_thread_num(void)
{
    return 0;
}
static inline int omp_get_num_threads(void)
{
    return 1;
}
static inline int omp_get_max_threads(void)
{
    return 1;
}
static inline int omp_get_num_procs(void)
{
    return 1;
}
static inline int omp_in_parallel(void)
{
    return 0;
}
static inline void omp_set_num_threads(int count)
{
    (void)count;
}
static inline void omp_set_dynamic(int isOn)
{
    (void)isOn;
}

static inline double omp_get_wtime(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}
