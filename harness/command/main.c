/* The program behind `ocl2c run`, `check`, `bench` and their kin, and the one that an exported folder builds. */
#include "command/options.h"

static int (*const commands[])(Session *, const Request *) = {
#define COMMAND(name, operands, summary) name##_command,
#include "commands.def"
};

static int run_request(Session *session, int argc, char **argv)
{
    if (setjmp(session->on_error)) {
        fflush(stdout);
        fprintf(stderr, "%s\n", session->error);
        return EXIT_TROUBLE;
    }
    const Request request = parse_request(session, argc, argv);
    if (!request.wants_help)
        return commands[request.command](session, &request);
    print_help(stdout, request.command);
    return 0;
}

int main(int argc, char **argv)
{
    Session session = {0};
    const int status = run_request(&session, argc, argv);
    end_session(&session);
    return status;
}
