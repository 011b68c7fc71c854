/* Runs the translator or the C compiler, from a process in any state. */
#ifndef OCL2C_HOST_TOOLS_H
#define OCL2C_HOST_TOOLS_H

#include "job.h"
#include "task.h"

/* Adds the tool's messages to the log. Returns if the tool ended by itself, with its exit status in `status`. */
ToolOutcome tool_run(Task *task, const ToolJob *job);

/* The same, and gives what `follower` made of the product. That has no data if anything went wrong. */
ToolOutcome tool_run_into(Task *task, const ToolJob *job, const ToolJob *follower, Span *followers_product);

const char *installed_path(Task *task, const char *relative);

#endif
