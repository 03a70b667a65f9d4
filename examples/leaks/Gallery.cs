// A storm of full collections that no line of the program asks for. The library reports each
// bitmap's native pixels as memory pressure, although it frees them at once.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Imaging
{
    sealed class Bitmap : IDisposable
    {
        const int Bytes = 4 << 20;
        IntPtr pixels;

        public void Decode(byte shade)
        {
            pixels = Marshal.AllocHGlobal(Bytes);
            GC.AddMemoryPressure(Bytes);
            for (int at = 0; at < Bytes; at += 16) Marshal.WriteByte(pixels, at, shade);
        }

        public void Dispose()
        {
            Marshal.FreeHGlobal(pixels);
            GC.RemoveMemoryPressure(Bytes);
        }
    }
}

namespace Gallery
{
    static class Program
    {
        static readonly List<string> catalogue = new();

        static void Show(int photo)
        {
            using var bitmap = new Imaging.Bitmap();
            bitmap.Decode((byte)photo);
        }

        static void Main()
        {
            for (int entry = 0; entry < 20000; entry++) catalogue.Add("photo " + entry);
            for (int photo = 0; photo < 500; photo++) Show(photo);
        }
    }
}
