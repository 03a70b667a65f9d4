#!/bin/sh
# Prints the include folder of a JDK that has allocation sampling (11 or later), or fails.
javac=$(readlink -f "$(command -v javac)")
for home in "${JAVA_HOME-}" "${javac%/bin/javac}" /usr/lib/jvm/*; do
    if [ -n "$home" ] && grep -qs SampledObjectAlloc "$home/include/jvmti.h"; then
        echo "$home/include"
        exit 0
    fi
done
exit 1
