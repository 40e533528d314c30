/* The objects that a handle's subcommands return. docs/tcl.md describes their subcommands. */
#pragma once

#include "analysis/causality.h"
#include "analysis/series.h"
#include "analysis/statistics.h"
#include "bindings/object.h"
#include "draw/picture.h"

/* A mistake sets the error code to RUNVIEW QUERY, and its first and last character. */
Matches *matches_from_tcl(Tcl_Interp *interp, const Run *run, Tcl_Obj *query);

/* Takes over the matches. */
Tcl_Obj *hits_object_new(Tcl_Interp *interp, Workspace *workspace, Matches *matches);
Matches *hits_object_named(Tcl_Interp *interp, Tcl_Obj *name, const Workspace *workspace);

/* The answers of tasks whose product is a Series or Shapes: an object. */
Tcl_Obj *answer_series(const Task *task, void *series);
Tcl_Obj *answer_shapes(const Task *task, void *shapes);

Tcl_Obj *shapes_to_tcl(const Shapes *shapes, uint32_t first, uint32_t count);

/* The request of a task that analyses a query's matches. */
typedef struct {
    Matches *matches;
    char *detail; /* a grouping or a measure; NULL if none was given */
} Analysis;

/* Takes over the matches. */
void analysis_fill(Task *task, Matches *matches, Tcl_Obj *detail);

extern const TaskKind statistics_analysis, series_analysis, shapes_analysis, tree_analysis;

/* What `$run cones` returns. Only the edges of these may be read. */
typedef struct {
    Cone *past, *future;
} Cones;

/* What `$checker cases` returns: a finding's arrays. */
typedef struct {
    GArray *lines, *deliveries;
} Cases;

extern const ObjectKind cones_kind, cases_kind;

/* The options of anything that draws. */
typedef struct {
    PictureOptions options;
    char *path, *theme, *font_family;
    int histogram;
    Tcl_Obj *arrangement;
} PictureRequest;

bool picture_request_parse(PictureRequest *request, const Call *call, int first,
                           const Workspace *workspace);
void picture_request_clear(PictureRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PictureRequest, picture_request_clear)

/* From a dict of groups, as in a view file. Also names the run's fields. */
View *view_from_tcl(Tcl_Interp *interp, Tcl_Obj *groups, Run *run);
bool tracing_from_tcl(Tcl_Interp *interp, Tcl_Obj *word, Tracing *tracing);
