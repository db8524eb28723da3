/* Finds the wings of Lorenz 63 through the C interface, and checks its refusals. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "toporegimes.h"

#define CHECK(condition) \
    if (!(condition)) { fprintf(stderr, "line %d: %s\n", __LINE__, #condition); exit(1); }

static int64_t finish(tr_job job) {
    int64_t status;
    while ((status = tr_wait(job, 50, NULL, NULL)) == TR_RUNNING) {}
    return status;
}

static void refused(tr_job job, const char *cause) {
    char message[200];
    CHECK(finish(job) == TR_INVALID);
    CHECK(tr_message(job, message, sizeof message) > 1 && strstr(message, cause));
    CHECK(tr_close(job) == TR_OK);
}

int main(void) {
    enum { N = 20000 };
    static double data[3 * N], density[N];
    static int64_t rows[N];
    CHECK(tr_abi_version() == TR_ABI_VERSION);

    tr_system lorenz = {TR_LORENZ63, {10, 28, 8.0 / 3}, N, 0.025, 0.005, 50, 0, 0};
    tr_job job = tr_simulate(NULL, &lorenz);
    CHECK(finish(job) == TR_OK && tr_doubles(job, "points", 0, data, 3 * N) == 3 * N);
    tr_close(job);

    double threshold = 90, bars[6];
    tr_matrix points = {data, N, 3};
    tr_method method = {.thresholds = {&threshold, 1}, .top = 2};
    job = tr_bifiltration(NULL, &points, &method);
    CHECK(finish(job) == TR_OK && tr_doubles(job, "h1", 0, bars, 6) >= 6);
    CHECK(bars[3] - bars[2] > 0.5 && bars[5] - bars[4] < 0.2);
    CHECK(tr_integers(job, "cycles", 0, rows, N) > 8 && tr_integers(job, "members", 0, NULL, 0) == 18000);
    printf("the wings live %.2f and %.2f\n", bars[1] - bars[0], bars[3] - bars[2]);

    CHECK(tr_doubles(job, "h1", 1, NULL, 0) == TR_INVALID && tr_integers(job, "h1", 0, NULL, 0) == TR_INVALID);
    CHECK(tr_doubles(job, NULL, 0, NULL, 0) == TR_INVALID && tr_doubles(job, "h1", 0, NULL, 2) == TR_INVALID);
    CHECK(tr_doubles(job, "h1", 0, bars, -1) == TR_INVALID);
    CHECK(tr_close(job) == TR_OK && tr_close(job) == TR_STALE && tr_wait(job, 0, NULL, NULL) == TR_STALE);
    CHECK(tr_doubles(job, "h1", 0, bars, 6) == TR_STALE && tr_message(0, NULL, 0) == TR_STALE);

    job = tr_density(NULL, &points, &method);
    CHECK(finish(job) == TR_OK && tr_doubles(job, "density", 0, density, N) == N && density[0] > 0);
    tr_close(job);

    CHECK(tr_close(tr_bifiltration(NULL, &points, &method)) == TR_OK); /* cancelled as it runs */
    job = tr_persistence(&(tr_limits){1, 1000}, &points, NULL, 5, 0);
    CHECK(finish(job) == TR_MEMORY && tr_close(job) == TR_OK);

    tr_test test = {TR_PHASE, 19, 0.05, 0};
    refused(tr_persistence(NULL, NULL, NULL, 5, 0), "null");
    refused(tr_persistence(NULL, &(tr_matrix){NULL, 5, 3}, NULL, 5, 0), "null");
    refused(tr_persistence(NULL, &(tr_matrix){data, -5, 3}, NULL, 5, 0), "no points");
    refused(tr_persistence(NULL, &(tr_matrix){data, INT64_MAX, 3}, NULL, 5, 0), "limit");
    refused(tr_persistence(NULL, &points, &(tr_vector){data, -1}, 5, 0), "negative");
    refused(tr_persistence(NULL, &points, NULL, -1, 0), "top");
    refused(tr_persistence(&(tr_limits){-1, 0}, &points, NULL, 5, 0), "negative");
    refused(tr_bifiltration(NULL, &points, NULL), "null");
    refused(tr_project(NULL, &points, &(tr_method){.eofs = -1}), "eofs");
    refused(tr_density(NULL, &points, &(tr_method){.density = 99}), "kind");
    refused(tr_simulate(NULL, NULL), "null");
    refused(tr_noise(NULL, &points, &method, &test, 0, -1), "surrogates");
    refused(tr_surrogate(NULL, &points, &method, NULL, 0), "null");
    refused(tr_verdict(NULL, &points, &method, &test, NULL), "null");
    refused(tr_recurrences(NULL, &points, &method, NULL, 0, 0, 0, 1), "null");
    refused(tr_nearest(NULL, &points, NULL), "null");
    return 0;
}
