// The baseline cost of running a program: no limits, no confinement, no checking.
//
//   baseline spawn PROGRAM FOLDER N           runs PROGRAM on FOLDER/1.in to N.in, reading its output from a pipe
//   baseline join PROGRAM INTERACTOR ARG...   joins the two by pipes
//   baseline peak PROGRAM ARG...              prints the peak resident KiB of the largest process
#define _GNU_SOURCE
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static char *no_environment[] = {NULL};

static pid_t start(char **args, int input, int output, char **environment) {
    pid_t pid;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, 0);
    posix_spawn_file_actions_adddup2(&actions, output, 1);
    if (posix_spawn(&pid, args[0], &actions, NULL, args, environment) != 0) exit(100);
    posix_spawn_file_actions_destroy(&actions);
    close(input);
    close(output);
    return pid;
}

static int finish(pid_t pid) {
    int status;
    return waitpid(pid, &status, 0) == pid && WIFEXITED(status) ? WEXITSTATUS(status) : 101;
}

static int spawn(char *program, const char *folder, int cases) {
    for (int number = 1; number <= cases; number++) {
        char text[4096];
        int output[2];
        snprintf(text, sizeof text, "%s/%d.in", folder, number);
        if (pipe2(output, O_CLOEXEC) != 0) return 102;
        pid_t pid = start((char *[]){program, NULL}, open(text, O_RDONLY | O_CLOEXEC), output[1], no_environment);
        while (read(output[0], text, sizeof text) > 0) {}
        close(output[0]);
        if (finish(pid) != 0) return 1;
    }
    return 0;
}

static int join(char *program, char **interactor) {
    int questions[2], replies[2];
    if (pipe2(questions, O_CLOEXEC) != 0 || pipe2(replies, O_CLOEXEC) != 0) return 102;
    pid_t judging = start(interactor, questions[0], replies[1], no_environment);
    pid_t playing = start((char *[]){program, NULL}, replies[0], questions[1], no_environment);
    return finish(playing) != 0 || finish(judging) != 42;
}

static int peak(char **args) {
    struct rusage usage;
    int code = finish(start(args, dup(0), open("/dev/null", O_WRONLY | O_CLOEXEC), environ));
    getrusage(RUSAGE_CHILDREN, &usage);
    printf("%ld\n", usage.ru_maxrss);
    return code;
}

int main(int count, char **args) {
    if (count == 5 && strcmp(args[1], "spawn") == 0) return spawn(args[2], args[3], atoi(args[4]));
    if (count >= 4 && strcmp(args[1], "join") == 0) return join(args[2], args + 3);
    return count >= 3 && strcmp(args[1], "peak") == 0 ? peak(args + 2) : 103;
}
