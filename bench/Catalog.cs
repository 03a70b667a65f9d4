// An ASP.NET service that answers from memory, with no database to wait for. It prints its address.
using System;
using System.Linq;
using Microsoft.AspNetCore.Builder;
using Microsoft.Extensions.Logging;

namespace Catalog;

sealed record Product(int Id, string Name, decimal Price);

sealed record Offer(int Id, string Title, string Link, decimal Price);

static class Program
{
    static void Main()
    {
        var products = Enumerable.Range(0, 100_000)
            .Select(id => new Product(id, $"Product {id}", id % 500 + 0.99m)).ToArray();
        var builder = WebApplication.CreateBuilder();
        builder.Logging.ClearProviders();
        var app = builder.Build();
        app.MapGet("/products/{page}", (int page) => products.Skip(page * 20).Take(20)
            .Select(each => new Offer(each.Id, each.Name.ToUpperInvariant(), $"/product/{each.Id}",
                                      each.Price * 0.9m))
            .OrderBy(offer => offer.Price).ToList());
        app.Lifetime.ApplicationStarted.Register(() => Console.WriteLine(app.Urls.Single()));
        app.Run("http://127.0.0.1:0");
    }
}
