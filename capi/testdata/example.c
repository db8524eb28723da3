/* Finds the two wings of Lorenz 63 through the C interface. */
#include <stdio.h>
#include <stdlib.h>

#include "toporegimes.h"

/* Waits for a job, and gives up if it fails. */
static tr_job finish(tr_job job) {
    int64_t status;
    while ((status = tr_wait(job, 50, NULL, NULL)) == TR_RUNNING) {}
    if (status != TR_OK) {
        char message[500];
        tr_text(job, TR_ERROR_MESSAGE, 0, message, sizeof message);
        fprintf(stderr, "%s\n", message);
        exit(1);
    }
    return job;
}

int main(void) {
    enum { ROWS = 20000, LOOPS = 3 };
    static double data[3 * ROWS];
    if (tr_abi_version() != TR_ABI_VERSION) return 1;

    tr_run *run = TR_NEW(tr_run, .samples = ROWS, .interval = 0.025, .step = 0.005, .spin_up = 50);
    tr_job job = finish(tr_lorenz63(NULL, run, 10, 28, 8.0 / 3));
    tr_doubles(job, TR_POINTS, 0, data, 3 * ROWS);
    tr_close(job);

    double threshold = 90, births[LOOPS], deaths[LOOPS];
    tr_matrix points = {data, ROWS, 3};
    job = finish(tr_bifiltration(NULL, &points, TR_NEW(tr_method, .thresholds = {&threshold, 1})));
    if (tr_doubles(job, TR_H1_BIRTH, 0, births, LOOPS) < LOOPS) return 1;
    tr_doubles(job, TR_H1_DEATH, 0, deaths, LOOPS);
    tr_close(job);

    printf("the wings live %.2f and %.2f, and the next loop %.2f\n",
           deaths[0] - births[0], deaths[1] - births[1], deaths[2] - births[2]);
    return deaths[1] - births[1] > 0.5 && deaths[2] - births[2] < 0.2 ? 0 : 1;
}
