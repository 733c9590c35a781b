// QProcess starts a child with clone(), sharing this process's memory until the exec. Clang 14's thread sanitizer takes
// that for a fork, and damages its own state. This definition takes the place of its interceptor.

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" int __clone(int (*start)(void *), void *stack, int flags, void *argument, ...);

extern "C" int clone(int (*start)(void *), void *stack, int flags, void *argument, int *parentId, void *storage,
                     int *childId)
{
    return __clone(start, stack, flags, argument, parentId, storage, childId);
}
