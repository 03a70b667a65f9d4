/* The program's surroundings: one domain, and two assemblies of one module each. Types under System
 * are the core library's, and all others the program's. */
#include "hosts/clr/slots.h"

#include <stdio.h>

enum { MODULE_IS_ON_DISK = 1, CORE_CLR = 2, PROCESS = 1000 };

const char *module_file(uint32_t module)
{
    return module == CORE_MODULE ? "System.Private.CoreLib.dll" : "Program.dll";
}

static void announce_module(uint32_t number)
{
    uint64_t module = id_in(MODULES, number), assembly = id_in(ASSEMBLIES, number);
    if (wants(COR_PRF_MONITOR_ASSEMBLY_LOADS))
        TELL(AssemblyLoadStarted, assembly);
    if (wants(COR_PRF_MONITOR_MODULE_LOADS)) {
        TELL(ModuleLoadStarted, module);
        TELL(ModuleLoadFinished, module, S_OK);
        TELL(ModuleAttachedToAssembly, module, assembly);
    }
    if (wants(COR_PRF_MONITOR_ASSEMBLY_LOADS))
        TELL(AssemblyLoadFinished, assembly, S_OK);
}

void announce_modules(void)
{
    if (wants(COR_PRF_MONITOR_APPDOMAIN_LOADS)) {
        TELL(AppDomainCreationStarted, id_in(DOMAINS, 1));
        TELL(AppDomainCreationFinished, id_in(DOMAINS, 1), S_OK);
    }
    for (uint32_t number = 1; number <= MODULE_COUNT; number++)
        announce_module(number);
}

hresult info_GetModuleInfo2(struct com *self, uint64_t module, uint64_t *base, uint32_t capacity,
                            uint32_t *length, char16_t name[], uint64_t *assembly, uint32_t *flags)
{
    IN_CALL(self);
    uint32_t number = number_in_zone(MODULES, module, MODULE_COUNT);
    if (!number)
        return unknown_id(env, "GetModuleInfo", "ModuleID", module);
    char path[64];
    snprintf(path, sizeof path, "/heaplab/%s", module_file(number));
    GIVE(base, module);
    GIVE(assembly, id_in(ASSEMBLIES, number));
    GIVE(flags, MODULE_IS_ON_DISK);
    return give_utf16(path, capacity, length, name);
}

hresult info_GetModuleInfo(struct com *self, uint64_t module, uint64_t *base, uint32_t capacity,
                           uint32_t *length, char16_t name[], uint64_t *assembly)
{
    return info_GetModuleInfo2(self, module, base, capacity, length, name, assembly, NULL);
}

hresult info_GetModuleMetaData(struct com *self, uint64_t module, uint32_t flags,
                               const struct guid *iid, struct com **out)
{
    (void)flags;
    IN_CALL(self);
    uint32_t number = number_in_zone(MODULES, module, MODULE_COUNT);
    return number ? give_metadata(env, number, iid, out)
                  : unknown_id(env, "GetModuleMetaData", "ModuleID", module);
}

hresult info_EnumModules(struct com *self, struct com **out)
{
    IN_CALL(self);
    const uint64_t ids[] = {id_in(MODULES, CORE_MODULE), id_in(MODULES, PROGRAM_MODULE)};
    return give_enumerator(ids, COUNT_OF(ids), out);
}

hresult info_GetAssemblyInfo(struct com *self, uint64_t assembly, uint32_t capacity,
                             uint32_t *length, char16_t name[], uint64_t *domain, uint64_t *module)
{
    IN_CALL(self);
    uint32_t number = number_in_zone(ASSEMBLIES, assembly, MODULE_COUNT);
    if (!number)
        return unknown_id(env, "GetAssemblyInfo", "AssemblyID", assembly);
    const char *file = module_file(number);
    char stem[64];
    snprintf(stem, sizeof stem, "%.*s", (int)(strlen(file) - strlen(".dll")), file);
    GIVE(domain, id_in(DOMAINS, 1));
    GIVE(module, id_in(MODULES, number));
    return give_utf16(stem, capacity, length, name);
}

hresult info_GetAppDomainInfo(struct com *self, uint64_t domain, uint32_t capacity,
                              uint32_t *length, char16_t name[], uint64_t *process)
{
    IN_CALL(self);
    if (domain != id_in(DOMAINS, 1))
        return unknown_id(env, "GetAppDomainInfo", "AppDomainID", domain);
    GIVE(process, PROCESS);
    return give_utf16("clrhost", capacity, length, name);
}

hresult info_GetRuntimeInformation(struct com *self, uint16_t *instance, uint32_t *kind,
                                   uint16_t *major, uint16_t *minor, uint16_t *build,
                                   uint16_t *revision, uint32_t capacity, uint32_t *length,
                                   char16_t version[])
{
    IN_CALL(self);
    GIVE(instance, 0);
    GIVE(kind, CORE_CLR);
    GIVE(major, 10);
    GIVE(minor, 0);
    GIVE(build, 0);
    GIVE(revision, 0);
    return give_utf16("10.0.0", capacity, length, version);
}
