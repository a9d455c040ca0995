using System;

namespace Throng
{
    /// <summary>A call that the library refused. The message gives the cause.</summary>
    public sealed class ThrongException : Exception
    {
        private ThrongException(Status status, string message) : base(message)
        {
            Status = status;
        }

        /// <summary>The kind of failure.</summary>
        public Status Status { get; }

        internal static unsafe void Check(int status)
        {
            if (status != 0)
            {
                throw new ThrongException((Status)status, Utf8.Read(Native.throng_last_error()));
            }
        }
    }
}
