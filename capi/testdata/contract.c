/* Checks what the header promises: results, sized structs, errors and refusals. */
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "toporegimes.h"

#define CHECK(condition) \
    if (!(condition)) { fprintf(stderr, "line %d: %s\n", __LINE__, #condition); exit(1); }

static const double corners[] = {0, 0, 0, 1, 1, 1, 1, 0};
static const tr_matrix square = {corners, 4, 2};
static const tr_options top = {.size = sizeof(tr_options), .top = 5};
static const tr_method method = {.size = sizeof(tr_method)};

static int64_t finish(tr_job job) {
    int64_t status;
    while ((status = tr_wait(job, 50, NULL, NULL)) == TR_RUNNING) {}
    return status;
}

static void refused(tr_job job, const char *cause) {
    char message[200];
    CHECK(finish(job) == TR_INVALID && tr_text(job, TR_ERROR_MESSAGE, 0, message, sizeof message) > 1);
    if (!strstr(message, cause)) fprintf(stderr, "'%s' lacks '%s'\n", message, cause);
    CHECK(strstr(message, cause) && tr_close(job) == TR_OK);
}

static int64_t cycle_rows(const tr_options *options) {
    tr_job job = tr_persistence(NULL, &square, options);
    CHECK(finish(job) == TR_OK);
    int64_t rows = tr_integers(job, TR_CYCLES, 0, NULL, 0);
    tr_close(job);
    return rows;
}

static void results(void) {
    double values[3] = {-1, -1, -1};
    tr_job job = tr_persistence(NULL, &square, &top);
    CHECK(finish(job) == TR_OK);
    CHECK(tr_doubles(job, TR_H1_BIRTH, 0, values, 3) == 1 && values[0] == 1 && values[1] == -1);
    CHECK(tr_doubles(job, TR_H0_DEATH, 0, values, 2) == 4 && isinf(values[0]) && values[1] == 1 && values[2] == -1);
    CHECK(tr_doubles(job, TR_H1_BIRTH, 1, NULL, 0) == TR_INVALID && tr_integers(job, TR_H1_BIRTH, 0, NULL, 0) == TR_INVALID);
    CHECK(tr_doubles(job, NULL, 0, NULL, 0) == TR_INVALID && tr_doubles(job, TR_H1_BIRTH, 0, NULL, 2) == TR_INVALID);
    CHECK(tr_doubles(job, TR_H1_BIRTH, 0, values, -1) == TR_INVALID && tr_text(job, TR_ERROR_MESSAGE, 0, NULL, 0) == TR_INVALID);
    CHECK(tr_close(job) == TR_OK && tr_close(job) == TR_STALE && tr_wait(job, 0, NULL, NULL) == TR_STALE);
    CHECK(tr_doubles(job, TR_H1_BIRTH, 0, values, 3) == TR_STALE && tr_text(0, TR_ERROR_MESSAGE, 0, NULL, 0) == TR_STALE);
    CHECK(tr_close(tr_gaussian(NULL, 1000000, 10, 0)) == TR_OK); /* cancelled as it runs */

    CHECK(tr_bound(TR_BOUND_ROWS) == 1 << 24 && tr_bound("no such bound") == TR_INVALID && tr_bound(NULL) == TR_INVALID);
    CHECK(tr_least_size(10) == tr_bound(TR_BOUND_MEMBERS) && tr_least_size(5000) == 50);
}

static void sizes(void) {
    struct { tr_options known; int64_t added; } newer = {{.size = sizeof newer, .top = 5}, 0};
    tr_options older = {offsetof(tr_options, entry), 5, {corners, -1}}; /* what is past its size is not read */
    CHECK(cycle_rows(&newer.known) == 4 && cycle_rows(&older) == 4);
    older.size = offsetof(tr_options, top);
    CHECK(cycle_rows(&older) == 0);
    newer.added = 1;
    refused(tr_persistence(NULL, &square, &newer.known), "upgrade");
    refused(tr_persistence(NULL, &square, &(tr_options){.top = 5}), "size");
    refused(tr_persistence(NULL, &square, &(tr_options){.size = INT64_MAX}), "size");
    refused(tr_persistence(&(tr_limits){.workers = 1}, &square, &top), "size");
}

static void errors(void) {
    char text[200];
    int64_t row, column;
    tr_job job = tr_persistence(NULL, &(tr_matrix){(double[]){0, 0, 0, 1, NAN, 1}, 3, 2}, &top);
    CHECK(finish(job) == TR_INVALID && tr_doubles(job, TR_H1_BIRTH, 0, NULL, 0) == TR_INVALID);
    CHECK(tr_integers(job, TR_ERROR_ROW, 0, &row, 1) == 1 && row == 2);
    CHECK(tr_integers(job, TR_ERROR_COLUMN, 0, &column, 1) == 1 && column == 0);
    CHECK(tr_text(job, TR_ERROR_PROBLEM, 0, text, 7) > 7 && strcmp(text, "is NaN") == 0);
    refused(job, "row 2, column 0 is NaN");

    job = tr_gaussian(TR_NEW(tr_limits, .max_memory = 1000), 1000, 3, 0);
    CHECK(finish(job) == TR_MEMORY && tr_text(job, TR_ERROR_MESSAGE, 0, text, sizeof text) > 0 && strstr(text, "MB"));
    tr_close(job);

    CHECK(tr_check_test(TR_NEW(tr_test, .surrogates = 19, .alpha = 0.05), NULL, 0) == TR_OK);
    CHECK(tr_check_test(TR_NEW(tr_test, .surrogates = 18, .alpha = 0.05), text, sizeof text) == TR_INVALID && strstr(text, "19"));
    CHECK(tr_check_test(TR_NEW(tr_test, .null = 99, .surrogates = 19, .alpha = 0.05), NULL, 0) == TR_INVALID);
    CHECK(tr_check_test(NULL, NULL, 9) == TR_INVALID);
}

static void refusals(void) {
    tr_test *test = TR_NEW(tr_test, .surrogates = 19, .alpha = 0.05);
    refused(tr_persistence(NULL, NULL, &top), "null");
    refused(tr_persistence(NULL, &square, NULL), "null");
    refused(tr_persistence(NULL, &(tr_matrix){NULL, 5, 3}, &top), "null");
    refused(tr_persistence(NULL, &(tr_matrix){corners, -5, 3}, &top), "no points");
    refused(tr_persistence(NULL, &(tr_matrix){corners, INT64_MAX, 3}, &top), "limit");
    refused(tr_persistence(NULL, &square, TR_NEW(tr_options, .entry = {corners, -1})), "negative");
    refused(tr_persistence(NULL, &square, TR_NEW(tr_options, .top = -1)), "top");
    refused(tr_persistence(TR_NEW(tr_limits, .workers = -1), &square, &top), "negative");
    refused(tr_nearest(NULL, &square, NULL), "null");
    refused(tr_bifiltration(NULL, &square, NULL), "null");
    refused(tr_project(NULL, &square, TR_NEW(tr_method, .eofs = -1)), "eofs");
    refused(tr_density(NULL, &square, TR_NEW(tr_method, .density = 99)), "kind");
    refused(tr_lorenz63(NULL, NULL, 10, 28, 3), "null");
    refused(tr_noise(NULL, &square, &method, test, 0, 0), "surrogates");
    refused(tr_surrogates(NULL, &square, &method, NULL, 0, 1), "null");
    refused(tr_verdict(NULL, 0, NULL, NULL), "null");
    refused(tr_verdict(NULL, 0, &(tr_vector){0}, &(tr_vector){0}), "examination");
    refused(tr_levels(NULL, &square, &method, test, &(tr_vector){corners, 2}, &(tr_vector){corners, 1}), "differ");
    refused(tr_recurrences(NULL, &square, &method, NULL, 0, 0, 0, 1), "null");
}

int main(void) {
    results();
    sizes();
    errors();
    refusals();
    puts("the contract holds");
    return 0;
}
