#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Throng
{
    /// <summary>A string as C wants it, outside the managed heap so that it makes no garbage.</summary>
    internal readonly unsafe ref struct Utf8
    {
        public readonly byte* Bytes;

        public Utf8(string? text)
        {
            Bytes = null;
            if (text == null)
            {
                return;
            }
            if (text.Contains('\0'))
            {
                throw new ArgumentException("A name cannot hold a zero character.", nameof(text));
            }
            int length = Encoding.UTF8.GetByteCount(text);
            Bytes = (byte*)Marshal.AllocHGlobal(length + 1);
            fixed (char* chars = text)
            {
                Bytes[Encoding.UTF8.GetBytes(chars, text.Length, Bytes, length)] = 0;
            }
        }

        public void Dispose() => Marshal.FreeHGlobal((IntPtr)Bytes);

        public static string Read(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text) ?? "";

        /// <summary>Copies a buffer's text, and releases the buffer.</summary>
        public static string Take(throng_buffer buffer) => Encoding.UTF8.GetString(TakeBytes(buffer));

        public static byte[] TakeBytes(throng_buffer buffer)
        {
            try
            {
                return new ReadOnlySpan<byte>(buffer.data, checked((int)buffer.length)).ToArray();
            }
            finally
            {
                Native.throng_buffer_free(&buffer);
            }
        }
    }
}
