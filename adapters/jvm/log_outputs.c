/* Changes where HotSpot logs what, with the diagnostic command VM.log. A JVM without the module
 * jdk.management has no way in, and then these do nothing. */
#include "adapters/jvm/jvm.h"

#include <dlfcn.h>
#include <stdio.h>

enum { COMMAND_BYTES = 512 };

typedef jint JNICALL library_start(JavaVM *vm, void *reserved);
typedef jstring JNICALL diagnostic_command(JNIEnv *jni, jobject unused, jstring command);

/* The native method behind the DiagnosticCommand MBean. Calling it directly loads no class and
 * starts no MBean server, so the program's heap stays as it would be without the agent. */
static diagnostic_command *find_diagnostic_command(jvmtiEnv *jvmti, JNIEnv *jni)
{
    char *folder, path[PATH_MAX];
    if (CALL(jvmti, GetSystemProperty, "sun.boot.library.path", &folder) != JVMTI_ERROR_NONE)
        return NULL;
    snprintf(path, sizeof path, "%.*s/libmanagement_ext.so", (int)strcspn(folder, ":"), folder);
    CALL(jvmti, Deallocate, (unsigned char *)folder);
    void *library = dlopen(path, RTLD_LAZY);
    if (!library)
        return NULL;
    JavaVM *vm;
    library_start *start = __extension__(library_start *) dlsym(library, "JNI_OnLoad");
    if (!start || CALL(jni, GetJavaVM, &vm) != JNI_OK || start(vm, NULL) < JNI_VERSION_1_2)
        return NULL;
    return __extension__(diagnostic_command *) dlsym(
        library, "Java_com_sun_management_internal_DiagnosticCommandImpl_executeDiagnosticCommand");
}

jstring run_diagnostic_command(jvmtiEnv *jvmti, JNIEnv *jni, const char *text)
{
    diagnostic_command *execute = find_diagnostic_command(jvmti, jni);
    jstring command = execute ? CALL(jni, NewStringUTF, text) : NULL;
    jstring printed = command ? execute(jni, NULL, command) : NULL;
    (*jni)->ExceptionClear(jni);
    return printed;
}

bool log_output_add(jvmtiEnv *jvmti, JNIEnv *jni, int file, const char *selection)
{
    char text[COMMAND_BYTES];
    snprintf(text, sizeof text, "VM.log output=/proc/self/fd/%d output_options=filecount=0 %s",
             file, selection);
    jstring complaint = run_diagnostic_command(jvmti, jni, text);
    return complaint && CALL(jni, GetStringLength, complaint) == 0;
}

/* HotSpot closes an output that takes nothing. */
void log_output_remove(jvmtiEnv *jvmti, JNIEnv *jni, int file)
{
    char text[COMMAND_BYTES];
    snprintf(text, sizeof text, "VM.log output=/proc/self/fd/%d what=all=off", file);
    run_diagnostic_command(jvmti, jni, text);
}

/* The list has lines such as " #0: stdout all=warning uptime,level,tags". A change to an output
 * resets its decorators unless it names them again. */
static void mute_output(jvmtiEnv *jvmti, JNIEnv *jni, const char *list, const char *label)
{
    char name[8], what[1024], decorators[256], text[COMMAND_BYTES];
    const char *line = strstr(list, label);
    if (!line || sscanf(line, "%*s %7s %1023s %255s", name, what, decorators) != 3 ||
        strstr(what, "jvmti") || strcmp(what, "all=off") == 0)
        return;
    snprintf(text, sizeof text, "VM.log output=%s what=jvmti=off decorators=%s", name, decorators);
    run_diagnostic_command(jvmti, jni, text);
}

void log_outputs_mute_jvmti(jvmtiEnv *jvmti, JNIEnv *jni)
{
    jstring printed = run_diagnostic_command(jvmti, jni, "VM.log list");
    const char *list = printed ? CALL(jni, GetStringUTFChars, printed, NULL) : NULL;
    (*jni)->ExceptionClear(jni);
    if (!list)
        return;
    mute_output(jvmti, jni, list, "#0: stdout ");
    mute_output(jvmti, jni, list, "#1: stderr ");
    CALL(jni, ReleaseStringUTFChars, printed, list);
}
