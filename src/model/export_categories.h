/* The categories by which the Chrome trace reader knows what runview exported. */
#pragma once

/* Events that stand for deliveries and modules, and have their fields as arguments. */
#define EXPORT_CATEGORY "runview"

/* Slices that are only there because a flow must start in one. */
#define EXPORT_ANCHOR_CATEGORY "runview.send"

/* Instants at which a module connected, left or crashed, or the log starts or ends. */
#define EXPORT_CHANGE_CATEGORY "runview.module"
