// Rows at the edge of the limits, each made from a few numbers that a search can vary.
#ifndef SB_LOADTEST_BENCH_COSTLY_ROWS_H
#define SB_LOADTEST_BENCH_COSTLY_ROWS_H

#include "loadtest/bench/scene.h"

/// Each gene is from 0 to 1. From SB_GENE_SIZE on, 0 is the end most likely to be costly.
enum {
    SB_GENE_PLACE,
    SB_GENE_ACROSS,
    SB_GENE_HEADING,
    SB_GENE_PITCH,
    SB_GENE_SHAPE,
    SB_GENE_COMPANY,
    SB_GENE_FILTER,
    SB_GENE_SPREAD,
    SB_GENE_GIRTH,
    SB_GENE_SIZE,
    SB_GENE_HEIGHT,
    SB_GENE_DEPTH,
    SB_GENE_LENGTH,
    SB_GENE_STEP,
    SB_GENE_SLOPE,
    SB_GENE_PUSH,
    SB_GENE_NUMBER,
    SB_GENE_COUNT,
};

typedef struct sb_genome {
    double of[SB_GENE_COUNT];
} sb_genome;

/// A row of any method, which takes the fields that it has from a move.
typedef struct sb_costly_row {
    const sb_bench_scene *scene;
    sb_move move;
    sb_dynamics *dynamics; ///< NULL unless it has bodies or poses.
    size_t bodies, poses;
    const char *outcome; ///< Once it has been run, if there is something to say.
} sb_costly_row;

typedef enum sb_row_company { SB_ANY_COMPANY, SB_AMONG_BODIES, SB_AMONG_POSES } sb_row_company;

typedef struct sb_row_kind {
    const char *name;
    sb_status (*run)(sb_costly_row *row, sb_scratch *scratch);
    double half_from, half_to; ///< The body's half size, from a gene of 0 to one of 1.
    bool starts_inside, is_level;
    sb_row_company company;
} sb_row_kind;

/// Ends with one that has no name.
extern const sb_row_kind sb_row_kinds[];

/// The caller destroys its `dynamics`.
sb_costly_row sb_costly_row_make(const sb_row_kind *kind, const sb_bench_scene *scene,
                                 const sb_genome *genes, sb_scratch *scratch);

#endif
