/* The C interface of toporegimes: exact Vietoris-Rips persistence, and the search
 * for regimes that is built on it.
 *
 * Every computation is a job. A starter returns a handle at once; tr_wait tells
 * when the job has ended; tr_doubles and tr_integers copy out its arrays; and
 * tr_close, which is always needed, cancels it if need be and frees it:
 *
 *     tr_job job = tr_persistence(NULL, &points, NULL, 5, 0);
 *     while (tr_wait(job, 50, NULL, NULL) == TR_RUNNING) {}
 *     int64_t n = tr_doubles(job, "h1", 0, NULL, 0);
 *     tr_doubles(job, "h1", 0, buffer, n);
 *     tr_close(job);
 *
 * Starters copy the structs that they are given. The arrays that those point to
 * are read in place, never written, and must last until tr_close. Bad arguments
 * are reported by tr_wait. Any thread may call any function.
 */
#ifndef TOPOREGIMES_H
#define TOPOREGIMES_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TR_ABI_VERSION 1

typedef int64_t tr_job;

enum tr_status {
    TR_OK = 0,
    TR_RUNNING = 1,
    TR_INVALID = -1,  /* bad data or arguments */
    TR_MEMORY = -2,   /* the job would exceed max_memory */
    TR_INTERNAL = -3, /* a fault in the library */
    TR_STALE = -4     /* there is no such job, or it was closed */
};

/* Rows are samples, stored one after another. */
typedef struct { const double *data; int64_t rows, columns; } tr_matrix;
typedef struct { const double *data; int64_t length; } tr_vector;
typedef struct { const int64_t *data; int64_t length; } tr_indices;

/* Zeros, or a null pointer for the whole, mean all cores and no limit in bytes. */
typedef struct { int64_t workers, max_memory; } tr_limits;

enum tr_density_kind { TR_KDE, TR_BINS, TR_DTM, TR_SPEED, TR_GIVEN };

/* How to scale, rank and slice. All zeros is the paper's method with top 0. */
typedef struct {
    int64_t density;      /* a tr_density_kind */
    double bandwidth;     /* TR_KDE: SciPy's factor, or 0 for a rule */
    int64_t silverman;    /* TR_KDE: Silverman's rule, not Scott's */
    int64_t exact;        /* TR_KDE: never use the gridded estimate */
    int64_t count;        /* TR_BINS: cells an axis. TR_DTM: neighbours */
    tr_vector values;     /* TR_GIVEN: one a row, larger for denser */
    tr_vector thresholds; /* ascending percentages, or none for 10, 20 ... 100 */
    int64_t unscaled;     /* do not scale columns to unit variance */
    int64_t eofs;         /* if not 0, keep this many principal components */
    int64_t reverse;      /* keep the least dense rows */
    int64_t top;          /* how many features get members or a cycle */
    tr_indices gaps;      /* the rows that do not follow on from the row before */
    tr_indices members;   /* the rows at which a new ensemble member starts */
} tr_method;

enum tr_null_kind { TR_PHASE, TR_AR1, TR_GAUSSIAN, TR_PAPER };

typedef struct {
    int64_t null;       /* a tr_null_kind */
    int64_t surrogates; /* how many there are in all */
    double alpha;
    uint64_t seed;
} tr_test;

enum tr_system_kind { TR_NOISE, TR_LORENZ63, TR_CHARNEY_DEVORE, TR_LORENZ96 };

/* The parameters are, for TR_NOISE: columns. TR_LORENZ63: sigma, rho, beta.
 * TR_CHARNEY_DEVORE: b, beta, gamma, C, x1*, x4*. TR_LORENZ96: K, J, F, h, b, c. */
typedef struct {
    int64_t kind; /* a tr_system_kind */
    double parameters[6];
    int64_t samples;
    double interval, step, spin_up; /* not used by TR_NOISE */
    int64_t euler;                  /* forward Euler, not RK4 */
    uint64_t seed;
} tr_system;

/* The regimes of a verdict, as tr_verdict gave them. */
typedef struct {
    tr_vector levels;
    tr_indices members, member_counts;
    tr_indices cycles, cycle_lengths, loop_parts, loop_slices;
} tr_regimes;

#ifndef TR_TYPES_ONLY

/* Returns the TR_ABI_VERSION with which the library was built. */
int64_t tr_abi_version(void);

/* Waits up to the given time and returns a tr_status. done and total, if not
 * null, get the progress; total can grow as the job goes on. */
int64_t tr_wait(tr_job job, int64_t milliseconds, int64_t *done, int64_t *total);

/* Copies why a job failed, cut to fit and ended by a zero byte. Returns the
 * capacity that the whole needs, or TR_STALE. */
int64_t tr_message(tr_job job, char *buffer, int64_t capacity);

/* Copy up to capacity values of a finished job's array, and return its length.
 * They return TR_INVALID if it has no such array, or TR_STALE. Arrays marked
 * (d) below are doubles, and the others integers. slice is 0 unless stated. */
int64_t tr_doubles(tr_job job, const char *name, int64_t slice, double *buffer, int64_t capacity);
int64_t tr_integers(tr_job job, const char *name, int64_t slice, int64_t *buffer, int64_t capacity);

/* Cancels a job, waits for it to stop, and frees it. Returns TR_OK or TR_STALE. */
int64_t tr_close(tr_job job);

/* The persistence of points as they are. entry may be null, or give the scale at
 * which each row enters. budget is a tuning knob; pass 0.
 *   h0, h1 (d)     birth and death of each bar, longest first
 *   h0_sizes       the number of members of each bar in h0
 *   members        those of the top components, one after another
 *   loop_parts     for each top loop, how many cycles represent it; one means
 *                  that it is the shortest through the birth edge
 *   cycle_lengths  the number of rows in each of those cycles
 *   cycles         their rows, one cycle after another */
tr_job tr_persistence(const tr_limits *limits, const tr_matrix *points, const tr_vector *entry, int64_t top, int64_t budget);

/* The components of points as they are, when edges of up to a distance are in.
 *   labels  a component number for each row, from 0 */
tr_job tr_clusters(const tr_limits *limits, const tr_matrix *points, double distance);

/* Scales, ranks and slices. It has the arrays of tr_persistence for each slice, and
 *   points (d)              the coordinates in which distances were measured
 *   mean, basis, scale (d)  points = (data - mean) basis' / scale; no basis is the identity
 *   density (d)             one value a row
 *   approximate             1 if the gridded kernel estimate was used
 *   ranking, sizes          slice i is the first sizes[i] rows of ranking */
tr_job tr_bifiltration(const tr_limits *limits, const tr_matrix *data, const tr_method *method);

/* Only scales. It has points, mean, basis and scale, as above. */
tr_job tr_project(const tr_limits *limits, const tr_matrix *data, const tr_method *method);

/* Ranks points as they are. It has density (d) and approximate, as above. */
tr_job tr_density(const tr_limits *limits, const tr_matrix *points, const tr_method *method);

/* Samples a system.
 *   points (d)  one row a sample */
tr_job tr_simulate(const tr_limits *limits, const tr_system *system);

/* The next five take the points of tr_bifiltration, and the same method. */

/* Runs the method on count surrogates, numbered from first. If count is 0, it runs
 * on the points themselves, which is how to use a ranking of your own.
 *   noise (d)  the longest lifespan, by run, threshold and degree */
tr_job tr_noise(const tr_limits *limits, const tr_matrix *points, const tr_method *method, const tr_test *test, int64_t first, int64_t count);

/* Draws one of those surrogates.
 *   points (d)  scaled as the data was */
tr_job tr_surrogate(const tr_limits *limits, const tr_matrix *points, const tr_method *method, const tr_test *test, int64_t number);

/* Sets the data against the noise of all the surrogates.
 *   levels (d)     the lifespan to beat, by threshold and degree
 *   sightings (d)  slice 0 or 1 is the degree. For each significant bar: its
 *                  slice, birth, death, p-value and dip
 *   features (d)   likewise for each distinct regime, followed by the first and
 *                  last slices in which it is significant
 *   members, member_counts             the rows of the components
 *   cycles, cycle_lengths, loop_parts  the loops, as in tr_persistence
 *   core, labels   a regime number for each row, or -1 */
tr_job tr_verdict(const tr_limits *limits, const tr_matrix *points, const tr_method *method, const tr_test *test, const tr_vector *noise);

/* Reruns the method on count block-bootstrap draws, numbered from first. block is
 * the rows in a block, or 0 for the default.
 *   recurrences  for each regime, the number of draws in which it recurs */
tr_job tr_recurrences(const tr_limits *limits, const tr_matrix *points, const tr_method *method, const tr_regimes *regimes, int64_t block, uint64_t seed, int64_t first, int64_t count);

/* Finds the nearest of the points to each query.
 *   rows  one for each query */
tr_job tr_nearest(const tr_limits *limits, const tr_matrix *points, const tr_matrix *queries);

#endif

#ifdef __cplusplus
}
#endif

#endif
