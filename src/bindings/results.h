/* The objects that a handle's subcommands return. docs/tcl.md describes their subcommands. */
#pragma once

#include "analysis/series.h"
#include "analysis/statistics.h"
#include "bindings/object.h"
#include "draw/picture.h"

/* A mistake sets the error code to RUNVIEW QUERY, and its first and last character. */
Matches *matches_from_tcl(Tcl_Interp *interp, const Run *run, Tcl_Obj *query);

/* Each takes over its last argument. */
Tcl_Obj *hits_object_new(Tcl_Interp *interp, Workspace *workspace, Matches *matches);
Tcl_Obj *series_object_new(Tcl_Interp *interp, Workspace *workspace, Series *series);
Tcl_Obj *shapes_object_new(Tcl_Interp *interp, Workspace *workspace, Shapes *shapes);

Tcl_Obj *shapes_to_tcl(const Shapes *shapes, uint32_t first, uint32_t count);

Matches *hits_object_named(Tcl_Interp *interp, Tcl_Obj *name, const Workspace *workspace);

/* These finish the matching first. `by` may be NULL. */
int answer_statistics(Tcl_Interp *interp, const Run *run, Matches *matches, Tcl_Obj *by);
int answer_series(Tcl_Interp *interp, Workspace *workspace, Matches *matches, Tcl_Obj *measure);

/* The options of anything that draws. */
typedef struct {
    PictureOptions options;
    char *path, *font_family;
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
