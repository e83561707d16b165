/* Makes a CMS manager of the interactor that it is linked with. It is valid as C and as C++.
 *
 * CMS may allow a manager no second process. So before `main`, it lays out the files and the streams, and starts
 * the same executable again with an interactor's arguments. At exit, it turns the verdict into an outcome.
 *
 * IS_TESTLIB, HAS_ANSWERS and GIVES_SCORES are defined above. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FOLDER_VARIABLE "DOMARE_MANAGER_FOLDER"
/* Where the manager's own stdout and stderr are kept meanwhile. */
enum { OUTCOME = 20, MESSAGE = 21 };

static const char *folder;

static void fail(const char *cause) {
    dprintf(MESSAGE, "%s\n", cause);
    _exit(1);
}

static char *path(const char *name) {
    char *joined;
    if (asprintf(&joined, "%s/%s", folder, name) < 0) fail("out of memory");
    return joined;
}

/* Saves so many bytes of stdin, or all the rest if that is negative. */
static void save(const char *name, long long length) {
    FILE *file = fopen(path(name), "w");
    if (!file) fail("cannot write a temporary file");
    for (int byte; length-- != 0 && (byte = getchar_unlocked()) != EOF;) putc_unlocked(byte, file);
    if (fclose(file)) fail("cannot write a temporary file");
}

static void attach(const char *name, int flags, int stream) {
    int opened = open(name, flags, 0600);
    if (opened < 0 || dup2(opened, stream) < 0) fail("cannot open a stream");
    close(opened);
}

static void restart(int count, char **args) {
    /* CMS lets a manager write only in /dev/shm. */
    static char usual[] = "/tmp/manager-XXXXXX", shared[] = "/dev/shm/manager-XXXXXX";
    long long length = -1;
    dup2(1, OUTCOME);
    dup2(2, MESSAGE);
    if (count != 3) fail("a manager takes two FIFOs");
    if (!(folder = mkdtemp(usual)) && !(folder = mkdtemp(shared))) fail("cannot make a temporary folder");
    if (HAS_ANSWERS && (scanf("%lld", &length) != 1 || getchar() != '\n')) fail("the input lacks its length");
    save("input", length);
    save("answer", -1);
    /* The submission opens its input first. */
    attach(args[2], O_WRONLY, 1);
    attach(args[1], O_RDONLY, 0);
    attach(path("stderr"), O_WRONLY | O_CREAT, 2);
    signal(SIGPIPE, SIG_IGN);
    setenv(FOLDER_VARIABLE, folder, 1);
    char *own[] = {args[0], path("input"), path(IS_TESTLIB ? "output" : "answer"), path(IS_TESTLIB ? "answer" : ""), NULL};
    execv("/proc/self/exe", own);
    execv(args[0], own);
    fail("cannot start the interactor");
}

static double testlib_outcome(int status) {
    FILE *said = fopen(path("stderr"), "r");
    char *line = NULL, *found;
    size_t size = 0;
    double points = -1;
    int is_first = 1, opens_a_line = 0;
    /* The verdict follows any debug output. */
    while (said && getline(&line, &size, said) > 0) {
        if (!strncmp(line, "partially correct (", 19)) fail("testlib's `_pc` is not supported");
        if (is_first) is_first = sscanf(line, "%lf", &points) == EOF;
        if ((found = strstr(line, "points ")) && (found == line || !opens_a_line)) {
            opens_a_line = found == line;
            if (sscanf(found, "points %lf", &points) != 1) points = -1;
        }
    }
    if (status == 7) return points;
    if (status == 0 || status == 42) return 1;
    return status == 1 || status == 2 || status == 4 || status == 8 || status == 43 ? 0 : -1;
}

static double kattis_outcome(int status) {
    if (status != 42) return status == 43 ? 0 : -1;
    FILE *score = fopen(path("score.txt"), "r"), *file = score ? score : fopen(path("score_multiplier.txt"), "r");
    double given = 1;
    if (file && fscanf(file, "%lf", &given) != 1) return -1;
    /* A score off the scale counts in full. */
    return (score && (given < 0 || given > 1)) || (given > 1 - 1e-9 && given < 1 + 1e-9) ? 1 : given;
}

static void report(int status, void *unused) {
    (void)unused;
    fflush(NULL);
    double outcome = IS_TESTLIB ? testlib_outcome(status) : kattis_outcome(status);
    if (!(outcome >= 0 && outcome <= 1)) fail("the interactor failed");
    if (!GIVES_SCORES && outcome < 1) outcome = 0;
    dprintf(OUTCOME, "%.12g\n", outcome);
    dprintf(MESSAGE, "translate:%s\n", outcome == 1 ? "success" : outcome == 0 ? "wrong" : "partial");
    _exit(0);
}

/* It runs before the interactor's constructors, so `report` runs after their destructors. */
__attribute__((constructor(101))) static void start(int count, char **args) {
    if (!(folder = getenv(FOLDER_VARIABLE))) restart(count, args);
    on_exit(report, NULL);
}
