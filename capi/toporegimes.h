/* The C interface of toporegimes: exact Vietoris-Rips persistence, and the search
 * for regimes that is built on it.
 *
 * Every computation is a job. A starter returns a handle at once; tr_wait tells
 * when the job has ended; tr_doubles and tr_integers copy out its results; and
 * tr_close, which is always needed, cancels it if need be and frees it:
 *
 *     tr_job job = tr_persistence(NULL, &points, TR_NEW(tr_options, .top = 5));
 *     while (tr_wait(job, 50, NULL, NULL) == TR_RUNNING) {}
 *     int64_t loops = tr_doubles(job, TR_H1_BIRTH, 0, NULL, 0);
 *     tr_doubles(job, TR_H1_BIRTH, 0, births, loops);
 *     tr_close(job);
 *
 * Starters copy the structs that they are given. The arrays that those point to
 * are read in place, never written, and must last until tr_close. Bad arguments
 * are reported by tr_wait. Any thread may call any function.
 *
 * A struct of settings starts with its own size, so that it can grow at the end.
 * The library takes the fields that an older caller lacks as zero, and refuses a
 * newer caller only if a field that it does not know is set.
 *
 * A result is an array with a name, marked (d) for doubles, (i) for integers or
 * (t) for text. A table is one result for each column. A list of lists is two
 * results: the values end to end, and the length of each list.
 */
#ifndef TOPOREGIMES_H
#define TOPOREGIMES_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* It changes only when a program built with an older header would break. */
#define TR_ABI_VERSION 2

/* Returns the TR_ABI_VERSION with which the library was built. */
int64_t tr_abi_version(void);

/* Points to settings with their size, the given fields, and zeros for the rest.
 * C++ has no such literal: zero a variable, and set its size. */
#define TR_NEW(type, ...) (&(type){.size = sizeof(type), __VA_ARGS__})

/* Views of the caller's arrays. Rows are samples, stored one after another. */
typedef struct { const double *data; int64_t rows, columns; } tr_matrix;
typedef struct { const double *data; int64_t length; } tr_vector;
typedef struct { const int64_t *data; int64_t length; } tr_indices;

/* ---- Jobs ---- */

typedef int64_t tr_job;

enum tr_status {
    TR_OK = 0,
    TR_RUNNING = 1,
    TR_INVALID = -1,  /* bad data or arguments */
    TR_MEMORY = -2,   /* the job would exceed max_memory */
    TR_INTERNAL = -3, /* a fault in the library */
    TR_STALE = -4     /* there is no such job, or it was closed */
};

/* What a job may use. Starters take a null pointer for all zeros. */
typedef struct {
    int64_t size;
    int64_t workers;    /* 0 is one for each core */
    int64_t max_memory; /* in bytes; 0 is no limit */
} tr_limits;

/* Waits up to the given time and returns a tr_status. done and total, if not
 * null, get the progress; total can grow as the job goes on. */
int64_t tr_wait(tr_job job, int64_t milliseconds, int64_t *done, int64_t *total);

/* Copy up to capacity values of an ended job's result, and return its length. They
 * return TR_INVALID if it has no such result, or TR_STALE. slice is 0 unless the
 * result belongs to one slice of a bifiltration, or to one loop's phase. Text is UTF-8,
 * cut to fit and always ended by a zero byte, which its length includes. */
int64_t tr_doubles(tr_job job, const char *name, int64_t slice, double *buffer, int64_t capacity);
int64_t tr_integers(tr_job job, const char *name, int64_t slice, int64_t *buffer, int64_t capacity);
int64_t tr_text(tr_job job, const char *name, int64_t slice, char *buffer, int64_t capacity);

/* A job that failed has only these results, and the last three only for TR_INVALID. */
#define TR_ERROR_MESSAGE "error_message" /* (t) why it failed */
#define TR_ERROR_ROW "error_row"         /* (i) the row at fault, or -1 */
#define TR_ERROR_COLUMN "error_column"   /* (i) the column at fault, or -1 */
#define TR_ERROR_PROBLEM "error_problem" /* (t) the message after that row and column, such as "is constant" */

/* Cancels a job, waits for it to stop, and frees it. Returns TR_OK or TR_STALE. */
int64_t tr_close(tr_job job);

/* ---- Bounds ---- */

/* Returns the bound with one of these names, or TR_INVALID. */
int64_t tr_bound(const char *name);
#define TR_BOUND_ROWS "rows"               /* the most rows */
#define TR_BOUND_COLUMNS "columns"         /* the most columns */
#define TR_BOUND_KDE_COLUMNS "kde_columns" /* the most columns for TR_KDE */
#define TR_BOUND_EOF_COLUMNS "eof_columns" /* the most columns whose EOFs can be found */
#define TR_BOUND_TOP "top"                 /* the largest top */
#define TR_BOUND_THRESHOLDS "thresholds"   /* the most thresholds */
#define TR_BOUND_DRAWS "draws"             /* the most surrogates or bootstrap draws */
#define TR_BOUND_TABLE_COLUMNS "table_columns" /* the widest table that is worth giving to a test */
#define TR_BOUND_EMBEDDING_COLUMNS "embedding_columns" /* the widest embedding that a test takes */
#define TR_BOUND_TURNS "turns"             /* the fewest turns in which a cycle counts */
#define TR_BOUND_MEMBERS "members"         /* the fewest rows that ever count as a component */

/* Returns the fewest members with which a component of so many rows may be a regime. */
int64_t tr_least_size(int64_t rows);

/* ---- One cloud, as it is ---- */

typedef struct {
    int64_t size;
    int64_t top;     /* how many components get their members, and how many loops a cycle */
    tr_vector entry; /* the scale at which each row enters, or none for all at 0 */
} tr_options;

/* The persistence of points. Bars come longest first. */
tr_job tr_persistence(const tr_limits *limits, const tr_matrix *points, const tr_options *options);
#define TR_H0_BIRTH "h0_birth"           /* (d) for each component */
#define TR_H0_DEATH "h0_death"           /* (d) */
#define TR_H0_SIZES "h0_sizes"           /* (i) its number of members */
#define TR_H1_BIRTH "h1_birth"           /* (d) for each loop */
#define TR_H1_DEATH "h1_death"           /* (d) */
#define TR_MEMBERS "members"             /* (i) the rows of the top components */
#define TR_MEMBER_COUNTS "member_counts" /* (i) how many each has */
#define TR_CYCLES "cycles"               /* (i) the rows of the cycles of the top loops */
#define TR_CYCLE_LENGTHS "cycle_lengths" /* (i) how many each cycle has */
#define TR_LOOP_PARTS "loop_parts"       /* (i) how many cycles each loop has; a lone one is the shortest through the birth edge */

/* The components of points when the edges of up to a distance are in. */
tr_job tr_clusters(const tr_limits *limits, const tr_matrix *points, double distance);
#define TR_CLUSTERS "clusters" /* (i) a component number for each row, from 0 */

/* The nearest of the points to each query. */
tr_job tr_nearest(const tr_limits *limits, const tr_matrix *points, const tr_matrix *queries);
#define TR_NEAREST "nearest" /* (i) a row of points for each query */

/* ---- The method ---- */

enum tr_density_kind { TR_KDE = 0, TR_BINS = 1, TR_DTM = 2, TR_SPEED = 3, TR_GIVEN = 4 };

/* How to scale, rank and slice. All zeros is the paper's method with top 0. */
typedef struct {
    int64_t size;
    int64_t density;          /* a tr_density_kind */
    double bandwidth;         /* TR_KDE: SciPy's factor, or 0 for a rule */
    int64_t silverman;        /* TR_KDE: Silverman's rule, not Scott's */
    int64_t exact;            /* TR_KDE: never use the gridded estimate */
    int64_t bins;             /* TR_BINS: cells an axis */
    int64_t neighbours;       /* TR_DTM: how many, the row itself included */
    tr_vector values;         /* TR_GIVEN: one a row, larger for denser */
    tr_vector thresholds;     /* ascending percentages, or none for 10, 20 ... 100 */
    int64_t unscaled;         /* do not scale columns to unit variance */
    int64_t eofs;             /* if not 0, keep this many principal components */
    int64_t reverse;          /* keep the least dense rows */
    int64_t top;              /* as in tr_options */
    tr_indices gaps;          /* the rows that do not follow on from the row before */
    tr_indices member_starts; /* the rows at which a new ensemble member starts */
} tr_method;

/* Only scales: points = (data - mean) basis' / scale. */
tr_job tr_project(const tr_limits *limits, const tr_matrix *data, const tr_method *method);
#define TR_POINTS "points" /* (d) a matrix, one row a sample */
#define TR_MEAN "mean"     /* (d) for each column of data */
#define TR_BASIS "basis"   /* (d) a matrix, one row an EOF; empty for the identity */
#define TR_SCALE "scale"   /* (d) for each column of points */

/* Only ranks, and takes the points as they are. */
tr_job tr_density(const tr_limits *limits, const tr_matrix *points, const tr_method *method);
#define TR_DENSITY "density"         /* (d) for each row */
#define TR_APPROXIMATE "approximate" /* (i) 1 if the gridded kernel estimate was used, or else 0 */

/* Scales, ranks and slices. It has the results of tr_project and tr_density, those
 * of tr_persistence for each slice, and two more. */
tr_job tr_bifiltration(const tr_limits *limits, const tr_matrix *data, const tr_method *method);
#define TR_RANKING "ranking" /* (i) the rows in the order in which slices take them */
#define TR_SIZES "sizes"     /* (i) how many each slice takes */

/* ---- The test ---- */

enum tr_null_kind { TR_PHASE = 0, TR_AR1 = 1, TR_GAUSSIAN = 2, TR_PAPER = 3 };

typedef struct {
    int64_t size;
    int64_t null;       /* a tr_null_kind */
    int64_t surrogates; /* how many there are in all */
    double alpha;
    uint64_t seed;
    int64_t no_views;   /* look only at the full space */
    /* If you made the data from a table, as by taking EOFs, rounding and wild values are
     * sought there: data = table loadings' + a constant. Zeros for none. */
    tr_matrix table, loadings;
    /* If the data is delay coordinates, or their EOFs, surrogates are those of the series,
     * embedded afterwards. Give the coordinates: so many blocks of columns, each so many time
     * steps before the last. Times are by row, in steps, ascending; between members they jump
     * by more than lags * step. Zeros for none. */
    tr_matrix embedding;
    int64_t lags, step;
    tr_indices times;
} tr_test;

/* Returns TR_OK if a test could give a verdict. Otherwise it returns TR_INVALID,
 * and copies the reason into message as tr_text would. */
int64_t tr_check_test(const tr_test *test, char *message, int64_t capacity);

/* Why a candidate is, or is not, a regime. */
enum tr_reason {
    TR_SIGNIFICANT = 0,
    TR_NO_DIP = 1,          /* sampling noise cuts dips as deep in a flat top */
    TR_LIKE_NOISE = 2,      /* the same search finds dips as deep in Gaussian surrogates */
    TR_FEW_TURNS = 3,       /* the flow goes round it fewer than TR_BOUND_TURNS times */
    TR_SHADOW = 4,          /* it is a loop, a bend or other regimes, seen from the side */
    TR_BETWEEN_REGIMES = 5, /* it is only the thin ground between regimes */
    TR_TOO_SMALL = 6        /* it has fewer than tr_least_size rows */
};

enum tr_grain { TR_ROUNDED = 0, TR_POINT_MASS = 1, TR_WILD = 2 };

/* The whole test. It has the results of tr_bifiltration, and those below. A view is one or
 * two axes over TR_POINTS, or none for the full space. */
tr_job tr_find(const tr_limits *limits, const tr_matrix *data, const tr_method *method, const tr_test *test);
#define TR_CORE "core"               /* (i) for each row, the regime whose core holds it, or -1 */
#define TR_LABELS "labels"           /* (i) its regime, or -1 if there is none */
#define TR_LABEL_AXES "label_axes"   /* (d) a matrix: the axes in which new rows take their nearest row's label, or none */
#define TR_GAUSSIAN_P "gaussian_p"   /* (d) the chance that Gaussian noise is as far from Gaussian */
#define TR_SENSITIVITY "sensitivity" /* (d) the shallowest dip that the record would show */
#define TR_BAR "bar"                 /* (d) the score to beat in a view */
#define TR_H0_LEVEL "h0_level"       /* (d) the lifespan to beat in each slice; none if no lifespans were needed */
#define TR_H1_LEVEL "h1_level"       /* (d) */
/* A feature is a regime. The components come first. */
#define TR_FEATURE_DEGREE "feature_degree"           /* (i) 0 for a component, 1 for a loop */
#define TR_FEATURE_SLICE "feature_slice"             /* (i) where it shows best, or -1 in a view */
#define TR_FEATURE_BIRTH "feature_birth"             /* (d) */
#define TR_FEATURE_DEATH "feature_death"             /* (d) */
#define TR_FEATURE_P_VALUE "feature_p_value"         /* (d) */
#define TR_FEATURE_DIP "feature_dip"                 /* (d) in standard errors */
#define TR_FEATURE_DEPTH "feature_depth"             /* (d) the dip as a part of the density from which it falls */
#define TR_FEATURE_THRESHOLD "feature_threshold"     /* (d) the percentage of densest rows at which it was measured */
#define TR_FEATURE_FIRST "feature_first"             /* (d) the least percentage at which it shows */
#define TR_FEATURE_LAST "feature_last"               /* (d) and the greatest */
#define TR_FEATURE_VIEWS "feature_views"             /* (d) the weights of each one's view */
#define TR_FEATURE_VIEW_SIZES "feature_view_sizes"   /* (i) how many each has */
#define TR_FEATURE_ROWS "feature_rows"               /* (i) a component's core, or the rows among which a loop was found */
#define TR_FEATURE_ROW_COUNTS "feature_row_counts"   /* (i) */
#define TR_FEATURE_CYCLES "feature_cycles"           /* (i) as TR_CYCLES; a loop's first is in the direction of its phase */
#define TR_FEATURE_CYCLE_LENGTHS "feature_cycle_lengths" /* (i) */
#define TR_FEATURE_PARTS "feature_parts"             /* (i) how many cycles each feature has */
/* Each loop has a phase. The first four results are NaN unless the flow goes round it. */
#define TR_PHASE_TURNS "phase_turns"       /* (d) forward less backward, never across a gap */
#define TR_PHASE_PERIOD "phase_period"     /* (d) in time steps */
#define TR_PHASE_SHORTEST "phase_shortest" /* (d) the period's 95 % interval */
#define TR_PHASE_LONGEST "phase_longest"   /* (d) which may be infinite */
#define TR_PHASE_P_VALUE "phase_p_value"   /* (d) the chance of so steady a turning with no preferred direction; NaN if untested */
/* For these two, give the loop's number as the slice. */
#define TR_PHASE_ANGLES "phase_angles"   /* (d) for each row, radians from 0 to under 2 pi; none if there is a problem */
#define TR_PHASE_PROBLEM "phase_problem" /* (t) why the loop has no phase, or empty */
/* A sighting is a significant bar of the full space. */
#define TR_SIGHTING_DEGREE "sighting_degree"   /* (i) */
#define TR_SIGHTING_SLICE "sighting_slice"     /* (i) */
#define TR_SIGHTING_BIRTH "sighting_birth"     /* (d) */
#define TR_SIGHTING_DEATH "sighting_death"     /* (d) */
#define TR_SIGHTING_P_VALUE "sighting_p_value" /* (d) */
#define TR_SIGHTING_DIP "sighting_dip"         /* (d) */
/* The candidates are the features and then the near misses, the best first. */
#define TR_CANDIDATE_DEGREE "candidate_degree"         /* (i) */
#define TR_CANDIDATE_REASON "candidate_reason"         /* (i) a tr_reason */
#define TR_CANDIDATE_SHARE "candidate_share"           /* (d) of all rows */
#define TR_CANDIDATE_DIP "candidate_dip"               /* (d) */
#define TR_CANDIDATE_DEPTH "candidate_depth"           /* (d) */
#define TR_CANDIDATE_P_VALUE "candidate_p_value"       /* (d) */
#define TR_CANDIDATE_TURNS "candidate_turns"           /* (d) how often the flow goes round a near miss, or NaN */
#define TR_CANDIDATE_VIEWS "candidate_views"           /* (d) */
#define TR_CANDIDATE_VIEW_SIZES "candidate_view_sizes" /* (i) */
#define TR_CANDIDATE_ROWS "candidate_rows"             /* (i) those of a near miss */
#define TR_CANDIDATE_ROW_COUNTS "candidate_row_counts" /* (i) */
/* A note is of something in a column that the test did not take for regimes. */
#define TR_NOTE_KIND "note_kind"     /* (i) a tr_grain */
#define TR_NOTE_COLUMN "note_column" /* (i) of the test's table if it has one, or else of the data */
#define TR_NOTE_ROW "note_row"       /* (i) a row that shows it */
#define TR_NOTE_ROWS "note_rows"     /* (i) how many do */

/* The same test in steps, to spread the work or to use a ranking of your own. tr_examine has
 * the results of tr_bifiltration, and says whether the lifespans of surrogates are needed. */
tr_job tr_examine(const tr_limits *limits, const tr_matrix *data, const tr_method *method, const tr_test *test);
#define TR_NEEDS_NOISE "needs_noise" /* (i) 1 or 0 */

/* Ends the test of an examination, which must stay open until this job is closed. It takes
 * the lifespans of all the surrogates, or none if none are needed, and has the results that
 * tr_find adds. */
tr_job tr_verdict(const tr_limits *limits, tr_job examination, const tr_vector *h0_longest, const tr_vector *h1_longest);

/* The rest take the TR_POINTS of tr_bifiltration, and the same method. */

/* Runs the method on count surrogates, numbered from first. */
tr_job tr_noise(const tr_limits *limits, const tr_matrix *points, const tr_method *method, const tr_test *test, int64_t first, int64_t count);
#define TR_H0_LONGEST "h0_longest" /* (d) the longest lifespan that counts, by run and then slice */
#define TR_H1_LONGEST "h1_longest" /* (d) */

/* Draws those surrogates as TR_POINTS, one after another, scaled as the data was. */
tr_job tr_surrogates(const tr_limits *limits, const tr_matrix *points, const tr_method *method, const tr_test *test, int64_t first, int64_t count);

/* Has the results of tr_noise for one run, on the points themselves. With
 * tr_surrogates, this is how to test with a ranking of your own. */
tr_job tr_longest(const tr_limits *limits, const tr_matrix *points, const tr_method *method, const tr_test *test);

/* Has TR_H0_LEVEL and TR_H1_LEVEL, for a test that did not need them, from the lifespans of all its surrogates. */
tr_job tr_levels(const tr_limits *limits, const tr_matrix *points, const tr_method *method, const tr_test *test, const tr_vector *h0_longest, const tr_vector *h1_longest);

/* The regimes of a verdict: its results of these names, less "feature_". */
typedef struct {
    int64_t size;
    double bar;
    tr_vector h0_level, h1_level, views;
    tr_indices labels, slice, view_sizes, rows, row_counts, cycles, cycle_lengths, parts;
} tr_regimes;

/* Reruns the test on count block-bootstrap draws, numbered from first. block is
 * the rows in a block, or 0 for the default. */
tr_job tr_recurrences(const tr_limits *limits, const tr_matrix *points, const tr_method *method, const tr_regimes *regimes, int64_t block, uint64_t seed, int64_t first, int64_t count);
#define TR_RECURRENCES "recurrences" /* (i) for each regime, the draws in which it recurs */

/* ---- Phases ---- */

/* Loops of a slice or a verdict. Give them all: a phase goes round no other that it is told of. */
typedef struct {
    int64_t size;
    tr_vector death;                         /* one for each loop */
    tr_indices cycles, cycle_lengths, parts; /* as TR_CYCLES, TR_CYCLE_LENGTHS and TR_LOOP_PARTS */
    tr_indices rows, row_counts;             /* the rows among which they were found: a list for each, one for all, or none for every row */
    tr_vector views;                         /* as TR_FEATURE_VIEWS, or none for the full space */
    tr_indices view_sizes;
    tr_vector entry;                         /* as in tr_options */
    tr_indices gaps, member_starts;          /* as in tr_method */
    tr_indices wanted;                       /* the loops whose phases are wanted, or none for all */
    tr_matrix fresh;                         /* further points to be given a phase, or zeros */
} tr_loops;

/* Has the phase results of tr_find for each wanted loop, and two more with its place among
 * those as the slice. The points are those of tr_persistence, or TR_POINTS, in order of time. */
tr_job tr_phases(const tr_limits *limits, const tr_matrix *points, const tr_loops *loops);
#define TR_PHASE_FRESH "phase_fresh" /* (d) the angles of the fresh points */
#define TR_PHASE_CYCLE "phase_cycle" /* (i) the loop's first cycle, in the direction of its phase */

/* ---- Test data. Each starter has TR_POINTS. ---- */

/* How to integrate and sample a system. Times are in its own units. */
typedef struct {
    int64_t size;
    int64_t samples;
    double interval; /* between samples */
    double step;     /* the longest step */
    double spin_up;  /* discarded before the first sample */
    int64_t euler;   /* forward Euler, not RK4 */
    uint64_t seed;
} tr_run;

tr_job tr_gaussian(const tr_limits *limits, int64_t rows, int64_t columns, uint64_t seed);
tr_job tr_lorenz63(const tr_limits *limits, const tr_run *run, double sigma, double rho, double beta);
tr_job tr_charney_devore(const tr_limits *limits, const tr_run *run, double b, double beta, double gamma, double c, double x1_star, double x4_star);
tr_job tr_lorenz96(const tr_limits *limits, const tr_run *run, int64_t k, int64_t j, double f, double h, double b, double c);

#ifdef __cplusplus
}
#endif

#endif
