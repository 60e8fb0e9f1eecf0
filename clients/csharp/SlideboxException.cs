#nullable enable
using System;
using System.Collections.Generic;

namespace Slidebox
{
    /// <summary>A refusal by the core or the server, or a failure to reach the server.</summary>
    public sealed class SlideboxException : Exception
    {
        internal SlideboxException(string code, string message, IReadOnlyList<int>? badRows = null)
            : base(message)
        {
            Code = code;
            BadRows = badRows ?? Array.Empty<int>();
        }

        internal SlideboxException(
            Status status, string message, IReadOnlyList<int>? badRows = null)
            : this(CodeOf(status), message, badRows)
        {
        }

        /// <summary>Such as "bad_request" or "timeout". Test this, and not the message.</summary>
        public string Code { get; }

        /// <summary>Unless it is empty, the results of all other rows hold.</summary>
        public IReadOnlyList<int> BadRows { get; }

        private static string CodeOf(Status status) => status switch
        {
            Status.BadLevel => "bad_level",
            Status.OutOfMemory => "out_of_memory",
            _ => "bad_request",
        };
    }
}
