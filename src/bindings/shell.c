#include "bindings/shell.h"

#include "base/error.h"
#include "bindings/convert.h"
#include "bindings/package.h"

#include <stdio.h>
#include <unistd.h>

enum { SCRIPT_FAILED = 2 };

static const char open_window_script[] =
    "try {package require runview::window} trap {TCL PACKAGE UNFOUND} {} {\n"
    "    error {The window's files are not in " RUNVIEW_PACKAGE_FROM_BIN " beside the program. "
    "Link to an installed runview instead of copying it.}\n"
    "}\n"
    "runview::window::[lindex $argv 0] [lrange $argv 1 end]";

/* Beside the program in the build folder, or where it is installed relative to the program. It goes
 * first, or the window of another installation would be taken. */
static void add_package_folder(Tcl_Interp *interp, const char *program)
{
    static const char *const places[] = {"package", RUNVIEW_PACKAGE_FROM_BIN};
    g_autofree char *folder = g_path_get_dirname(program);
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_canonicalize_filename(places[i], folder);
        if (!g_file_test(path, G_FILE_TEST_IS_DIR))
            continue;
        Tcl_Obj *folders = Tcl_NewListObj(1, (Tcl_Obj *[]){string_to_tcl(path)});
        Tcl_ListObjAppendList(interp, folders,
                              Tcl_GetVar2Ex(interp, "auto_path", NULL, TCL_GLOBAL_ONLY));
        Tcl_SetVar2Ex(interp, "auto_path", NULL, folders, TCL_GLOBAL_ONLY);
        return;
    }
}

static Tcl_Interp *new_interpreter(const char *script, const char *const *arguments)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    Tcl_FindExecutable(program);
    /* Without this, the plain C locale would garble names and payloads on their way out. */
    Tcl_SetSystemEncoding(NULL, "utf-8");
    Tcl_Interp *interp = Tcl_CreateInterp();
    if (Tcl_Init(interp) != TCL_OK || Runview_Init(interp) != TCL_OK)
        return interp;
    Tcl_ResetResult(interp);
    if (program)
        add_package_folder(interp, program);

    Tcl_Obj *words = Tcl_NewListObj(0, NULL);
    int count = 0;
    for (; arguments[count]; count++)
        list_add(words, string_to_tcl(arguments[count]));
    Tcl_SetVar2Ex(interp, "argv0", NULL, string_to_tcl(script ? script : "runview"),
                  TCL_GLOBAL_ONLY);
    Tcl_SetVar2Ex(interp, "argv", NULL, words, TCL_GLOBAL_ONLY);
    Tcl_SetVar2Ex(interp, "argc", NULL, Tcl_NewIntObj(count), TCL_GLOBAL_ONLY);
    return interp;
}

/* Tcl would write what is left too, but say nothing if it failed. */
static void flush_output(G_GNUC_UNUSED void *unused)
{
    Tcl_Channel output = Tcl_GetStdChannel(TCL_STDOUT);
    if (output && Tcl_Flush(output) != TCL_OK) {
        fprintf(stderr, "runview: Cannot write the output: %s.\n", g_strerror(Tcl_GetErrno()));
        _exit(SCRIPT_FAILED);
    }
}

void shell_run(const char *script, const char *const *arguments, GError **error)
{
    Tcl_Interp *interp = new_interpreter(script, arguments);
    Tcl_CreateExitHandler(flush_output, NULL);
    int code = *Tcl_GetStringResult(interp) ? TCL_ERROR : TCL_OK;
    if (code == TCL_OK && script) {
        Tcl_Obj *path = string_to_tcl(script);
        Tcl_IncrRefCount(path);
        code = Tcl_FSEvalFileEx(interp, path, "utf-8");
        Tcl_DecrRefCount(path);
    } else if (code == TCL_OK) {
        code = Tcl_Eval(interp, open_window_script);
    }
    if (code == TCL_OK)
        Tcl_Exit(0);

    /* A script's author wants the place of the mistake; the window's user wants one sentence. */
    const char *trace = Tcl_GetVar(interp, "errorInfo", TCL_GLOBAL_ONLY);
    if (script && trace && strchr(trace, '\n')) {
        fprintf(stderr, "runview: %s\n", trace);
        Tcl_Exit(SCRIPT_FAILED);
    }
    g_set_error_literal(error, RUNVIEW_ERROR, RUNVIEW_ERROR_USAGE, Tcl_GetStringResult(interp));
}
