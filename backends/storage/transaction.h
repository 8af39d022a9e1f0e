/* All that one statement does to the disk and the catalog, or none of it.
 *
 * New files are written to a staging folder, and everything else is a rename: even a removal only
 * moves things aside. Each step is noted, in a kept warehouse in a journal too, so that it can be
 * undone after an error or a crash. The commit point is the statement's line in the catalog file.
 *
 * Functions that return a bool or a pointer report a failure; then call nothing more. Whatever is
 * not committed is undone by transaction_abort, or when the statement's arena is reset. */
#pragma once

#include "analyzer/catalog/change.h"
#include "backends/storage/warehouse.h"

typedef struct Transaction Transaction;

Transaction *transaction_begin(Ctx *cx, Warehouse *warehouse, Span span);
Warehouse *transaction_warehouse(const Transaction *transaction);
/* From now on, paths may lie beneath the working folder too. */
void transaction_allow_local(Transaction *transaction);

/* Like disk_glob, within what the statement may read. */
bool transaction_glob(Transaction *transaction, const char *pattern, DiskEntries *entries);

/* A new, empty folder on the same file system as `target`, which disappears at the end. */
const char *transaction_stage(Transaction *transaction, const char *target);
/* Makes the folder, and those above it, where they are missing. */
bool transaction_make_folder(Transaction *transaction, const char *path);
/* Nothing may be at `to`. */
bool transaction_move(Transaction *transaction, const char *from, const char *to);
/* The same for a file that was written in a stage of `to`. */
bool transaction_publish(Transaction *transaction, const char *staged, const char *to);
bool transaction_copy(Transaction *transaction, const char *from, const char *to);
bool transaction_write(Transaction *transaction, const char *path, Str content);
/* What is missing counts as removed. */
bool transaction_remove(Transaction *transaction, const char *path);
/* Removes the folder's visible entries. */
bool transaction_empty(Transaction *transaction, const char *folder);

/* Reports that something could not be done to a path, and returns false. */
bool transaction_fail(Transaction *transaction, const char *verb, const char *path, int error);

/* Makes it last, and applies the change to the session's catalog. */
bool transaction_commit(Transaction *transaction, CatalogChange change);
void transaction_abort(Transaction *transaction);

/* Finishes or undoes the transaction of a process that died. Returns NULL, or what is wrong. */
const char *transaction_recover(Ctx *cx, const Warehouse *warehouse);
