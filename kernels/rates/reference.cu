#include "../common/threads.cuh"

// `magnitude` gets the sum of the terms' absolute values, which the tolerance scales with.
__global__ void rates_reference(long long nsets, long long ncells, const float* coeff, const float* temp,
                                float* log_rate, float* magnitude) {
  for (long long i = global_thread(); i < nsets * ncells; i += global_threads()) {
    const float* a = coeff + i / ncells * 8;
    const double t9 = temp[i % ncells] * 1e-9;
    const double terms[] = {a[0],
                            a[1] / t9,
                            a[2] * pow(t9, -1.0 / 3),
                            a[3] * pow(t9, 1.0 / 3),
                            a[4] * t9,
                            a[5] * pow(t9, 5.0 / 3),
                            a[6] * log(t9),
                            a[7] * t9 * t9 * t9};
    double sum = 0;
    double absolute_sum = 0;
    for (const double term : terms) {
      sum += term;
      absolute_sum += fabs(term);
    }
    log_rate[i] = static_cast<float>(sum);
    magnitude[i] = static_cast<float>(absolute_sum);
  }
}
