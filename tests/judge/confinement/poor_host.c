// `poor_host LACKS ARG...` runs the executable on its stdin as if the host lacked what LACKS names.
// A seccomp filter does that, as in Docker, so nothing changes outside this process tree.
#define _GNU_SOURCE
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

// Fails a call if its first argument has all of `flags`.
static void deny(int call, unsigned flags, int error) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ, call, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_STMT(BPF_ALU | BPF_AND, flags),
        BPF_JUMP(BPF_JMP | BPF_JEQ, flags, 0, 1),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | error),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
        perror("seccomp"), exit(99);
}

int main(int count, char **args) {
    enum { CLONE3 = 435, LANDLOCK_CREATE_RULESET = 444 };
    if (count < 2) return 99;
    if (strstr(args[1], "namespaces")) {
        deny(SYS_clone, CLONE_NEWUSER, EPERM);
        deny(SYS_unshare, CLONE_NEWUSER, EPERM);
        deny(CLONE3, 0, ENOSYS);
    }
    // Ubuntu lets a user namespace be made, and then withholds the rights that it gives.
    if (strstr(args[1], "mounts")) deny(SYS_mount, 0, EACCES);
    if (strstr(args[1], "landlock")) deny(LANDLOCK_CREATE_RULESET, 0, ENOSYS);
    args[1] = "judge";
    execv("/proc/self/fd/0", args + 1);
    return perror("exec"), 99;
}
