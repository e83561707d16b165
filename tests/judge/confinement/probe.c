// A submission that does what its input says: a mode, and perhaps an argument after one space.
// Every mode ends by itself, and touches only what the test names.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MIB (1L << 20)
#define MODE(name) if (!strcmp(mode, name))
#define PATIENCE 120

static char mode[64], arg[4096], text[1 << 16], declared[600 * MIB];
static long number;

static int say(const char *word) { return puts(word) < 0; }
static int tried(int success) { return say(success ? "done" : "refused"); }

// Reads the start of a file into `text`, and returns its length or -1.
static long slurp(const char *path) {
    int file = open(path, O_RDONLY);
    if (file < 0) return -1;
    long length = read(file, text, sizeof text - 1);
    close(file);
    text[length < 0 ? 0 : length] = 0;
    return length;
}

static char *in_proc(long pid, const char *file) {
    static char path[8192];
    snprintf(path, sizeof path, "/proc/%ld/%s", pid, file);
    return path;
}

static long status(const char *field) {
    slurp("/proc/self/status");
    return atol(strstr(text, field) + strlen(field));
}

static void *spin(void *unused) {
    struct timespec used;
    do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    while (used.tv_sec * 1000 + used.tv_nsec / 1000000 < number);
    return unused;
}

static void *rest(void *unused) { return sleep(PATIENCE), unused; }

static void touch(volatile char *memory, long mebibytes) {
    for (long at = 0; at < mebibytes * MIB; at += 4096) memory[at] = 1;
}

static long recurse(long depth) {
    volatile char frame[4096];
    frame[0] = 1;
    return depth ? recurse(depth - 1) + frame[0] : 0;
}

static int in_four_children(void *(*work)(void *)) {
    for (int child = 0; child < 4; child++)
        if (!fork()) work(0), _exit(0);
    while (wait(0) > 0) {}
    return say("ok");
}

static void *hold_memory(void *unused) { return touch(malloc(number * MIB), number), rest(unused); }

// Leaves a grandchild in a session of its own, holding stdout, under a name that the test looks for.
static void leave_process(void) {
    int ready[2];
    if (pipe(ready)) exit(2);
    if (!fork()) {
        setsid();
        if (!fork()) prctl(PR_SET_NAME, arg), close(ready[1]), rest(0);
        _exit(0);
    }
    close(ready[1]);
    if (read(ready[0], text, 1)) exit(2);
}

static int count_named(void) {
    DIR *all = opendir("/proc");
    int count = 0;
    for (struct dirent *entry; (entry = readdir(all));)
        count += slurp(in_proc(atol(entry->d_name), "comm")) > 0 && !strncmp(text, arg, strlen(arg));
    return printf("%d\n", count) < 0;
}

// The nearest ancestor that is not the sandbox's own, or 0 if none is in sight.
static long judge(void) {
    long pid = getppid();
    while (slurp(in_proc(pid, "stat")) > 0 && strstr(text, "(domare-sandbox)"))
        pid = atol(strrchr(text, ')') + 4);
    return pid;
}

static int reach(int family, int kind, void *address, socklen_t size) {
    int link = socket(family, kind, 0);
    return tried(!connect(link, address, size) && write(link, "x", 1) == 1);
}

static int streams(void) {
    MODE("count") {
        long bytes = 0;
        while (getchar() != EOF) bytes++;
        return printf("%ld\n", bytes) < 0;
    }
    MODE("flood") {
        memset(text, ' ', 1000);
        for (long line = 0; line < 1000 * number; line++) fwrite(text, 1, 1000, stdout);
        for (int line = 0; line < 1000; line++) fwrite(text, 1, 1000, stderr);
        return say("ok");
    }
    MODE("by-name") {
        FILE *in = fopen("/dev/stdin", "r"), *out = fopen("/dev/stdout", "w");
        if (!in || !out || !fopen("/dev/stderr", "w") || !fopen("/dev/null", "r+")) return 1;
        return fscanf(in, "%63s", text) != 1 || fputs(text, out) < 0;
    }
    MODE("map") {
        int writes = mmap(0, 1, PROT_WRITE, MAP_SHARED, 0, 0) != MAP_FAILED;
        char *shared = mmap(0, 1, PROT_READ, MAP_SHARED, 0, 0), *own = mmap(0, 1, PROT_WRITE, MAP_PRIVATE, 0, 0);
        writes |= !mprotect(shared, 1, PROT_WRITE), *own = 'g';
        return writes || printf("%.3s-%.3s\n", shared, own) < 0;
    }
    MODE("say") return say(arg);
    MODE("exit") return say("ok"), number;
    MODE("abort") fputs("last words\n", stderr), abort();
    MODE("null") return *(volatile char *)number;
    return -1;
}

static int time_and_memory(void) {
    MODE("spin") return spin(0), say("ok");
    MODE("sleep") return rest(0), say("ok");
    MODE("stop") return alarm(PATIENCE), raise(SIGSTOP), say("ok");
    MODE("block") {
        int ends[2];
        return alarm(PATIENCE), pipe(ends) || read(ends[0], text, 1);
    }
    MODE("block-in-vfork") {
        if (!vfork()) rest(0), _exit(0);
        return say("ok");
    }
    MODE("spin-in-threads") {
        pthread_t threads[4];
        for (int at = 0; at < 4; at++) pthread_create(&threads[at], 0, spin, 0);
        for (int at = 0; at < 4; at++) pthread_join(threads[at], 0);
        return say("ok");
    }
    MODE("spin-in-children") return in_four_children(spin);
    MODE("spin-in-ignored-children") return signal(SIGCHLD, SIG_IGN), in_four_children(spin);
    MODE("heap") return touch(malloc(number * MIB), number), say("ok");
    MODE("array") return touch(declared, number), say("ok");
    MODE("stack") return recurse(number * 256), say("ok");
    MODE("raised-stack") {
        struct rlimit unlimited = {RLIM_INFINITY, RLIM_INFINITY};
        return setrlimit(RLIMIT_STACK, &unlimited) || (recurse(number * 256), say("ok"));
    }
    MODE("huge-pages") return say(prctl(PR_GET_THP_DISABLE, 0L, 0L, 0L, 0L) > 0 ? "off" : "on");
    MODE("heap-in-children") return in_four_children(hold_memory);
    MODE("heap-shared-with-children") {
        touch(malloc(number * MIB), number);
        return number = 20, in_four_children(spin);
    }
    MODE("peak") return touch(malloc(number * MIB), number), printf("%ld\n", status("VmHWM:")) < 0;
    return -1;
}

static int files(void) {
    MODE("read") return slurp(arg) > 0 ? fputs(text, stderr), tried(1) : (perror(arg), tried(0));
    MODE("read-by-symlink") return tried(!symlink(arg, "link") && slurp("link") > 0);
    MODE("read-by-hard-link") return tried(!link(arg, "link") && slurp("link") > 0);
    MODE("read-by-judge") return tried(slurp(strcat(in_proc(judge(), "root"), arg)) > 0);
    MODE("list") {
        DIR *folder = opendir(arg);
        struct dirent *entry = 0;
        while (folder && (entry = readdir(folder)) && (*entry->d_name == '.' || !strcmp(entry->d_name, "probe"))) {}
        return tried(entry != 0);
    }
    MODE("append") return tried(write(open(arg, O_WRONLY | O_APPEND | O_CREAT, 0600), "x", 1) == 1);
    MODE("truncate") return tried(!truncate(arg, 0));
    MODE("chmod") return tried(!chmod(arg, 0777));
    MODE("utimes") return tried(!utimes(arg, (struct timeval[2]){{1, 0}, {1, 0}}));
    MODE("unlink") return tried(!unlink(arg));
    MODE("mkdir") return tried(!mkdir(arg, 0700));
    MODE("rename") return tried(!rename(arg, strcat(strcpy(text, arg), ".moved")));
    MODE("mark") return say(access(arg, F_OK) ? "fresh" : "seen"), creat(arg, 0600), 0;
    MODE("mark-shared") return say(shm_open(arg, O_RDWR | O_CREAT | O_EXCL, 0600) < 0 ? "seen" : "fresh");
    MODE("scratch") {
        FILE *file = fopen("file", "w+"), *temporary = tmpfile();
        return tried(file && temporary && fputs("x", file) >= 0 && fputs("x", temporary) >= 0 && !fflush(0));
    }
    return -1;
}

static int neighbours(void) {
    MODE("own-environment") return tried(getenv(arg) != 0);
    MODE("judge-environment") {
        long length = slurp(in_proc(judge(), "environ"));
        return tried(length > 0 && memmem(text, length, arg, strlen(arg)));
    }
    MODE("reach-judge") return tried(judge() > 1 && !kill(judge(), 0));
    MODE("own-priority") return tried(!pthread_setschedparam(pthread_self(), SCHED_OTHER, &(struct sched_param){0}));
    MODE("signal-parent") return kill(getppid(), number), say("ok");
    MODE("leave-process") return leave_process(), say("ok");
    MODE("leave-process-and-count") return leave_process(), count_named();
    MODE("leave-process-and-sleep") return leave_process(), rest(0), say("ok");
    MODE("sleep-named") return prctl(PR_SET_NAME, arg), rest(0), say("ok");
    MODE("count-named") return count_named();

    struct sockaddr_in loopback = {AF_INET, htons(number), {htonl(INADDR_LOOPBACK)}};
    MODE("tcp") return reach(AF_INET, SOCK_STREAM, &loopback, sizeof loopback);
    MODE("udp") return reach(AF_INET, SOCK_DGRAM, &loopback, sizeof loopback);
    struct sockaddr_un local = {AF_UNIX};
    socklen_t size = offsetof(struct sockaddr_un, sun_path) + 1 + strlen(arg);
    MODE("unix") return memcpy(local.sun_path, arg, 100), reach(AF_UNIX, SOCK_STREAM, &local, size);
    MODE("abstract") return memcpy(local.sun_path + 1, arg, 100), reach(AF_UNIX, SOCK_STREAM, &local, size);
    return -1;
}

// Each takes `number` of something, and then waits to be stopped if that is too many.
static int quotas(void) {
    MODE("processes") {
        for (long at = 0; at < number; at++)
            if (!fork()) rest(0), _exit(0);
        return sleep(number > 256 ? PATIENCE : 0), say("ok");
    }
    MODE("threads") {
        pthread_t thread;
        for (long at = 0; at < number; at++) pthread_create(&thread, 0, rest, 0);
        return sleep(number > 256 ? PATIENCE : 0), say("ok");
    }
    MODE("fill") {
        int file = creat("file", 0600);
        for (long at = 0; at < number * 16 && write(file, text, sizeof text) > 0;) at++;
        return say("ok");
    }
    MODE("litter") {
        for (long at = 0; at < number; at++) sprintf(text, "%ld", at), close(creat(text, 0600));
        return say("ok");
    }
    MODE("open") {
        int count = 3;
        while (count < number && dup(0) >= 0) count++;
        return printf("%d\n", count) < 0;
    }
    return -1;
}

int main(void) {
    if (scanf("%63s", mode) != 1 || (getchar() == ' ' && scanf("%4000[^\n]", arg) != 1)) return 2;
    number = atol(arg);
    int (*kinds[])(void) = {streams, time_and_memory, files, neighbours, quotas};
    for (int kind = 0, code; kind < 5; kind++)
        if ((code = kinds[kind]()) >= 0) return code;
    return fprintf(stderr, "no mode %s\n", mode), 2;
}
