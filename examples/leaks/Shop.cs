// An ASP.NET service with a leak: quotes are cached under the request's id, so none is ever found
// again or removed. The log beside the cache is a decoy. It turns over, but it is bounded.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Http;
using Microsoft.Extensions.Logging;

namespace Shop;

sealed class Quote(int product)
{
    public decimal Price { get; } = product % 90 + 9.99m;
    public decimal[] History { get; } = LoadHistory();

    // Without this, the site would become its caller once the JIT has optimised that.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static decimal[] LoadHistory() => new decimal[1000];
}

static class Cache
{
    static readonly Dictionary<string, Quote> entries = new();

    public static Quote QuoteFor(string key, int product)
    {
        lock (entries)
            return entries.TryGetValue(key, out var quote) ? quote : entries[key] = new(product);
    }
}

static class Program
{
    static readonly Queue<string> log = new();

    static string Price(HttpContext context, int product)
    {
        lock (log)
        {
            log.Enqueue($"{DateTime.Now}: {context.Request.Path}".PadRight(2000));
            if (log.Count > 100)
                log.Dequeue();
        }
        return $"{Cache.QuoteFor(context.TraceIdentifier, product).Price}\n";
    }

    static void Main(string[] args)
    {
        var builder = WebApplication.CreateBuilder(args);
        builder.Logging.ClearProviders();
        var app = builder.Build();
        app.MapGet("/price/{product}", Price);
        app.Run();
    }
}
