/* Every command, in the order of the help. Each is `cli_NAME`, in the file NAME.c. */
CLI_COMMAND(render)
CLI_COMMAND(trace)
CLI_COMMAND(explain)
CLI_COMMAND(info)
CLI_COMMAND(diff)
CLI_COMMAND(claims)
CLI_COMMAND(motion)
CLI_COMMAND(fit)
